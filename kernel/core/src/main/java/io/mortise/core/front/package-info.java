/**
 * The joint between the kernel and a front end, which owns the sockets and the threads. The front end turns bytes into
 * requests; the kernel runs them on the same thread and hands back bytes.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.core.front;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
