/**
 * Replication in Redis's protocol. The {@link io.mortise.replication.History} is the stream of writes; a {@link
 * io.mortise.replication.Downlink} sends it to one replica, and the {@link io.mortise.replication.Uplink} takes it from
 * the primary. The {@link io.mortise.replication.Node} holds the role.
 */
@NullMarked
package io.mortise.replication;

import org.jspecify.annotations.NullMarked;
