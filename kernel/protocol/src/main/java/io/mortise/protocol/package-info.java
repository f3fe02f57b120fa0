/** The Redis serialization protocol, RESP: the readers and the writer that the server, its files and its client share. */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.protocol;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
