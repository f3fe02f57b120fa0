package io.mortise.cluster;

import java.time.Duration;

/** Both sides of {@code CLUSTER FAILOVER}: the replica that takes over, and the primary that pauses writes for it. */
final class ManualFailover {
    /** How long a primary stops writing for a replica that is to take over. */
    private static final Duration WRITE_PAUSE = Duration.ofSeconds(5);

    private final SlotTable table;
    private final ClusterBus bus;
    private final RoleReconciler roles;
    private final TopologyReconciler reconciler;
    private final InSyncBarrier barrier;
    private final NodeTasks tasks;

    ManualFailover(
            SlotTable table,
            ClusterBus bus,
            RoleReconciler roles,
            TopologyReconciler reconciler,
            InSyncBarrier barrier,
            NodeTasks tasks) {
        this.table = table;
        this.bus = bus;
        this.roles = roles;
        this.reconciler = reconciler;
        this.barrier = barrier;
        this.tasks = tasks;
    }

    /** Asks the primary to stop writing, and takes over once this replica has everything. */
    void takeOverCoordinated(String client) {
        tasks.until(() -> table.view().isInSync(), WRITE_PAUSE, "ERR This replica is not in sync");
        bus.call(table.view().primary(), new ClusterMessage.Yield(), WRITE_PAUSE);
        takeOver(false, client);
    }

    void takeOver(boolean allowDataLoss, String client) {
        roles.takeOver(allowDataLoss, client);
        reconciler.wake();
    }

    /** On the primary: pauses writes, and returns once the in-sync replicas have all earlier writes. */
    void pauseForTakeover() {
        ClusterBus.await(reconciler.pauseWrites(WRITE_PAUSE), WRITE_PAUSE, "TRYAGAIN The master cannot pause");
        barrier.await();
    }
}
