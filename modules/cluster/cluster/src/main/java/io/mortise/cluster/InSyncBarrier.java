package io.mortise.cluster;

import java.util.function.BooleanSupplier;
import io.mortise.replication.service.Replication;
/** Waits until the replicas that could be promoted have caught up with this primary. */
final class InSyncBarrier {

    private final SlotTable table;
    private final Replication replication;
    private final Duty duty;
    private final NodeTasks tasks;

    InSyncBarrier(SlotTable table, Replication replication, Duty duty, NodeTasks tasks) {
        this.table = table;
        this.replication = replication;
        this.duty = duty;
        this.tasks = tasks;
    }

    /** Waits until whoever could be promoted in this primary's place has all that it has written. */
    void await() {
        long epoch = table.view().shard().epoch();
        long offset = replication.status().offset();
        BooleanSupplier safe = () -> {
            boolean reached = duty.isSafe(offset);
            table.view().requireLead();
            return reached && table.view().shard().epoch() == epoch;
        };
        tasks.until(safe, NodeTasks.TIMEOUT, "TRYAGAIN The replicas do not keep up");
    }
}
