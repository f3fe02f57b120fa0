/**
 * Point-in-time snapshots of all the data. A snapshot needs no {@code fork}, and clients keep running while it is read.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi.snapshot;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
