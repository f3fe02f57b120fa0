/** The contract between the kernel and the bundle that enforces the access rules. */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi.access;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
