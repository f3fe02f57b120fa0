/**
 * What system bundles, such as persistence and replication, need beyond the API. Start at {@link
 * io.mortise.spi.SystemServer}. Unlike the API, these packages may change between releases.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
