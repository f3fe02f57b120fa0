/** Connected clients as system bundles see them, and workers, through which a bundle runs commands itself. */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi.session;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
