/** The contract between the kernel and a front end, which owns the sockets and the I/O threads. */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.core.frontend;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
