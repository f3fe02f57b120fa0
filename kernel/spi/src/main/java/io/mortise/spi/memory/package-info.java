/**
 * Memory limits. The kernel keeps the Java heap from running out. A bundle implements {@code maxmemory} and chooses the
 * keys to evict.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi.memory;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
