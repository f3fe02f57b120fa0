/**
 * The ordered record of every write, as Redis 7.4 commands in RESP. The append-only file and the replication stream are
 * its sinks; with none attached, it costs nothing.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.spi.journal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
