/**
 * A cluster node. Clients see Redis Cluster; underneath, the nodes agree on one {@link
 * io.mortise.cluster.topology.Topology} through Raft, and data goes by replication. {@link
 * io.mortise.cluster.RoleReconciler} and {@link io.mortise.cluster.SlotExports} state the invariants by which no
 * acknowledged write is lost.
 */
@NullMarked
package io.mortise.cluster;

import org.jspecify.annotations.NullMarked;
