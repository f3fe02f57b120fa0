/**
 * The Redis serialization protocol, RESP. {@link io.mortise.protocol.RequestReader} parses what clients send, and never
 * waits. {@link io.mortise.protocol.RespReader} waits for its input, and reads what servers write: replies, AOFs and
 * replication streams. {@link io.mortise.protocol.RespWriter} encodes all of these.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.protocol;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
