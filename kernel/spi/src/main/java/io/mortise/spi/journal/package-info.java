/**
 * The journal is the ordered stream of all writes, encoded as Redis 7.4 commands in RESP. Its consumers are called
 * sinks: the AOF and replication. Without a sink, nothing is encoded.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi.journal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
