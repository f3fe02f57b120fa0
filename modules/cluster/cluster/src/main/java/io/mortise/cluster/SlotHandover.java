package io.mortise.cluster;

import io.mortise.api.command.Call;
import io.mortise.cluster.topology.ClusterException;
import io.mortise.cluster.topology.MigrationMark;
import io.mortise.cluster.topology.OwnershipChange;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.Topology;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Gives a slot to a new owner, for {@code CLUSTER SETSLOT NODE}. The old owner first proves that the slot is empty; see
 * the third invariant of {@link SlotExports}.
 */
final class SlotHandover {
    private static final Duration VACATE_TIMEOUT = Duration.ofSeconds(30);

    private final SlotTable table;
    private final ClusterBus bus;
    private final TopologyChanges changes;
    private final SlotExports exports;
    private final SlotImports imports;
    private final InSyncBarrier barrier;
    private final NodeTasks tasks;

    SlotHandover(
            SlotTable table,
            ClusterBus bus,
            TopologyChanges changes,
            SlotExports exports,
            SlotImports imports,
            InSyncBarrier barrier,
            NodeTasks tasks) {
        this.table = table;
        this.bus = bus;
        this.changes = changes;
        this.exports = exports;
        this.imports = imports;
        this.barrier = barrier;
        this.tasks = tasks;
    }

    /**
     * Tools send the command to every primary. The first one makes the owner vacate the slot; the others only catch up.
     */
    void assign(int slot, String target) {
        if (!isOwnedBy(table.view().topology(), slot, target)
                && !table.view().shard().importing().containsKey(slot)) {
            changes.catchUp();
        }
        ClusterView view = table.view();
        Shard to = OwnershipChange.primaryShard(
                view.topology(), view.topology().node(target).id());
        Shard from = view.topology().ownerOf(slot);
        if (from == null) {
            changes.commit(new OwnershipChange.Assign(slot, target, OwnershipChange.Assign.UNOWNED));
        } else if (!from.equals(to)) {
            long stamp = from.equals(view.shard())
                    ? vacate(slot, target)
                    : bus.call(
                            view.topology().primaryOf(from), new ClusterMessage.Vacate(slot, target), VACATE_TIMEOUT);
            Runnable assignment = () -> changes.commit(new OwnershipChange.Assign(slot, target, stamp));
            if (to.equals(view.shard())) {
                imports.adopting(slot, assignment);
            } else {
                assignment.run();
            }
        }
    }

    /** On the owner: ensures that the slot is empty and stays so, and returns the stamp of its migration mark. */
    long vacate(int slot, String target) {
        MigrationMark mark = tasks.exclusively(call -> markIfEmpty(call, slot));
        if (mark == null
                || !mark.peer()
                        .equals(OwnershipChange.primaryShard(table.view().topology(), target)
                                .id())) {
            changes.commit(new OwnershipChange.Migrate(table.view().me().id(), slot, target));
            mark = tasks.exclusively(call -> markIfEmpty(call, slot));
        }
        if (mark == null) {
            throw new ClusterException("TRYAGAIN The move of hash slot " + slot + " was changed meanwhile");
        }
        barrier.await();
        return mark.stamp();
    }

    private @Nullable MigrationMark markIfEmpty(Call call, int slot) {
        ClusterView view = table.view();
        view.requireServingPrimary();
        if (exports.isInDoubt(slot)) {
            throw new ClusterException("TRYAGAIN The move of this slot was interrupted, and is being checked");
        }
        if (call.keyspace().keysInSlot(slot, 1, name -> {}) > 0) {
            throw new ClusterException("ERR Can't assign hashslot " + slot + " to a different node while "
                    + view.me().id() + " still holds keys for this hash slot.");
        }
        return view.shard().migrating().get(slot);
    }

    private static boolean isOwnedBy(Topology topology, int slot, String primary) {
        Shard owner = topology.ownerOf(slot);
        return owner != null && owner.primary().equals(primary);
    }
}
