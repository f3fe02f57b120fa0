package io.mortise.cluster;

import java.time.Duration;
/** Both sides of {@code CLUSTER FAILOVER}: the replica that takes over, and the primary that pauses writes for it. */
final class ManualFailover {
    /** How long a primary stops writing for a replica that is to take over. */
    private static final Duration WRITE_PAUSE = Duration.ofSeconds(5);

    private final SlotTable table;
    private final Bus bus;
    private final Duty duty;
    private final Steward steward;
    private final InSyncBarrier barrier;
    private final NodeTasks tasks;

    ManualFailover(SlotTable table, Bus bus, Duty duty, Steward steward, InSyncBarrier barrier, NodeTasks tasks) {
        this.table = table;
        this.bus = bus;
        this.duty = duty;
        this.steward = steward;
        this.barrier = barrier;
        this.tasks = tasks;
    }

    /** Asks the primary to stop writing, and takes over once this replica has everything. */
    void takeOverGently() {
        tasks.until(() -> table.view().isInSync(), WRITE_PAUSE, "ERR This replica is not in sync");
        bus.call(table.view().primary(), new Message.Yield(), WRITE_PAUSE);
        takeOver(false);
    }

    void takeOver(boolean atAnyCost) {
        duty.takeOver(atAnyCost);
        steward.wake();
    }

    /** On the primary: pauses writes, and returns once the in-sync replicas have all earlier writes. */
    void pauseForTakeover() {
        Bus.await(steward.pauseWrites(WRITE_PAUSE), WRITE_PAUSE, "TRYAGAIN The master cannot pause");
        barrier.await();
    }
}
