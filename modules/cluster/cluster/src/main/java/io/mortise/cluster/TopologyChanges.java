package io.mortise.cluster;

import io.mortise.cluster.topology.Change;
import java.util.concurrent.CompletableFuture;
import io.mortise.coordination.Member;
import static java.util.concurrent.CompletableFuture.completedFuture;

/** Changes the topology for a command, and waits until this node has acted on the change. */
final class TopologyChanges {

    private final Member member;
    private final Ledger ledger;
    private final SlotTable table;
    private final Steward steward;
    private final NodeTasks tasks;

    TopologyChanges(Member member, Ledger ledger, SlotTable table, Steward steward, NodeTasks tasks) {
        this.member = member;
        this.ledger = ledger;
        this.table = table;
        this.steward = steward;
        this.tasks = tasks;
    }

    /** Whether the node is lone or a member, rather than on its way into a cluster. */
    boolean isSettled() {
        return table.view().confirmed() && (member.group() == null || ledger.file().joined());
    }

    /** Has the change agreed, and returns once the view shows it. */
    void commit(Change change) {
        tasks.until(this::isSettled, NodeTasks.TIMEOUT, "CLUSTERDOWN This node has not been able to join its cluster");
        Bus.await(
                ledger.propose(member, change).thenCompose(applied -> steward.catchUp()),
                NodeTasks.TIMEOUT,
                "CLUSTERDOWN The change was not confirmed, though it may still be made");
    }

    /** Returns once the view shows all that has been agreed. */
    void catchUp() {
        CompletableFuture<Void> applied = member.group() == null ? completedFuture(null) : member.catchUp();
        Bus.await(applied.thenCompose(done -> steward.catchUp()), NodeTasks.TIMEOUT, "CLUSTERDOWN The cluster does not answer");
    }
}
