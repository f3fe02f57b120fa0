/** Helps bundles that write files: syncing, locking a folder, and describing a failure in plain words. */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi.io;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
