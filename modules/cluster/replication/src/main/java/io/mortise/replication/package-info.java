/**
 * Replication in Redis's protocol. The {@link io.mortise.replication.ReplicationStream} is the stream of writes. A
 * {@link io.mortise.replication.ReplicaLink} sends it to one replica, and the {@link
 * io.mortise.replication.PrimaryLink} receives it from the primary. The {@link io.mortise.replication.RoleManager}
 * holds the server's role.
 */
@NullMarked
package io.mortise.replication;

import org.jspecify.annotations.NullMarked;
