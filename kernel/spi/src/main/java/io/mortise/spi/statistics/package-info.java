/** The kernel's counters, from which a bundle writes {@code INFO}. */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi.statistics;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
