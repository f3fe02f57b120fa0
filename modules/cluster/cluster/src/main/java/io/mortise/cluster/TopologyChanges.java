package io.mortise.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.mortise.cluster.topology.TopologyChange;
import io.mortise.coordination.Member;
import java.util.concurrent.CompletableFuture;

/** Changes the topology for a command, and waits until this node has acted on the change. */
final class TopologyChanges {

    private final Member member;
    private final TopologyStore store;
    private final SlotTable table;
    private final TopologyReconciler reconciler;
    private final NodeTasks tasks;

    TopologyChanges(
            Member member, TopologyStore store, SlotTable table, TopologyReconciler reconciler, NodeTasks tasks) {
        this.member = member;
        this.store = store;
        this.table = table;
        this.reconciler = reconciler;
        this.tasks = tasks;
    }

    /** Whether the node is either alone or a full member of a cluster. It is neither while it joins one. */
    boolean isStable() {
        return table.view().confirmed()
                && (member.group() == null || store.file().joined());
    }

    /** Commits the change, and returns once this node's view shows it. */
    void commit(TopologyChange change) {
        tasks.until(this::isStable, NodeTasks.TIMEOUT, "CLUSTERDOWN This node has not been able to join its cluster");
        ClusterBus.await(
                store.propose(member, change).thenCompose(applied -> reconciler.catchUp()),
                NodeTasks.TIMEOUT,
                "CLUSTERDOWN The change was not confirmed, though it may still be made");
    }

    /** Returns once this node's view shows every change that was committed before the call. */
    void catchUp() {
        CompletableFuture<Void> applied = member.group() == null ? completedFuture(null) : member.catchUp();
        ClusterBus.await(
                applied.thenCompose(done -> reconciler.catchUp()),
                NodeTasks.TIMEOUT,
                "CLUSTERDOWN The cluster does not answer");
    }
}
