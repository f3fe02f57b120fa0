package io.mortise.cluster;

import io.mortise.replication.service.Replication;
import java.util.function.BooleanSupplier;

/** Waits until the replicas that could be promoted have caught up with this primary. */
final class InSyncBarrier {

    private final SlotTable table;
    private final Replication replication;
    private final RoleReconciler roles;
    private final NodeTasks tasks;

    InSyncBarrier(SlotTable table, Replication replication, RoleReconciler roles, NodeTasks tasks) {
        this.table = table;
        this.replication = replication;
        this.roles = roles;
        this.tasks = tasks;
    }

    /** Waits until they have all that this primary has written so far. Throws if this node stops being the primary. */
    void await() {
        long epoch = table.view().shard().epoch();
        long offset = replication.status().offset();
        BooleanSupplier safe = () -> {
            boolean reached = roles.isSafe(offset);
            table.view().requireServingPrimary();
            return reached && table.view().shard().epoch() == epoch;
        };
        tasks.until(safe, NodeTasks.TIMEOUT, "TRYAGAIN The replicas do not keep up");
    }
}
