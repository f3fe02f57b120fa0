/**
 * Limits on memory. The kernel keeps the Java heap from running out, and leaves it to a bundle to limit the data and to
 * choose what to evict.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi.memory;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
