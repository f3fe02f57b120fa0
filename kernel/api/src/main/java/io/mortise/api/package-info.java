/**
 * The entry point for a plug-in. A plug-in publishes an {@link io.mortise.api.Extension} as an OSGi service, and
 * receives the {@link io.mortise.api.Server} when it starts.
 *
 * <p>Read {@link io.mortise.api.Extension} first, then {@link io.mortise.api.command.Command},
 * {@link io.mortise.api.command.Call} and {@link io.mortise.api.keyspace.Keyspace}. These terms are used throughout.
 *
 * <p>The <em>kernel</em> is the part of the server that locks keys and runs commands. A <em>bundle</em> is a jar with
 * an OSGi manifest, either shipped or a plug-in. An <em>engine</em> stores the data. The <em>journal</em> is the
 * ordered stream of all writes, which feeds the AOF and the replicas. A <em>view</em> is a
 * {@link io.mortise.api.bytes.Bytes} that points into an array that someone else owns.
 */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
