/** All the data as it was at one moment, read without a fork and without stopping the clients. */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi.snapshot;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
