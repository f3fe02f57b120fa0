package io.mortise.cluster;

import io.mortise.api.command.Call;
import java.time.Duration;
import io.mortise.cluster.topology.Move;
import org.jspecify.annotations.Nullable;
import io.mortise.cluster.topology.Ownership;
import io.mortise.cluster.topology.Refusal;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.Topology;
/**
 * Gives a slot to a new owner, for {@code CLUSTER SETSLOT NODE}. The old owner first proves that the slot is empty; see
 * the third invariant of {@link Exports}.
 */
final class SlotHandover {
    private static final Duration VACATING = Duration.ofSeconds(30);

    private final SlotTable table;
    private final Bus bus;
    private final TopologyChanges changes;
    private final Exports exports;
    private final Imports imports;
    private final InSyncBarrier barrier;
    private final NodeTasks tasks;

    SlotHandover(SlotTable table, Bus bus, TopologyChanges changes, Exports exports, Imports imports, InSyncBarrier barrier, NodeTasks tasks) {
        this.table = table;
        this.bus = bus;
        this.changes = changes;
        this.exports = exports;
        this.imports = imports;
        this.barrier = barrier;
        this.tasks = tasks;
    }

    /** Tools send this to every primary. The first has the owner vacate the slot; the others only catch up. */
    void assign( int slot, String target) {
        if (!isSettledOn(table.view().topology(), slot, target)
                && !table.view().shard().importing().containsKey(slot)) {
            changes.catchUp();
        }
        View view = table.view();
        Shard to = Ownership.primaryShard(
                view.topology(), view.topology().node(target).id());
        Shard from = view.topology().ownerOf(slot);
        if (from == null) {
            changes.commit(new Ownership.Assign(slot, target, Ownership.Assign.UNOWNED));
        } else if (!from.equals(to)) {
            long stamp = from.equals(view.shard())
                    ? vacate(slot, target)
                    : bus.call(view.topology().primaryOf(from), new Message.Vacate(slot, target), VACATING);
            Runnable assignment = () -> changes.commit(new Ownership.Assign(slot, target, stamp));
            if (to.equals(view.shard())) {
                imports.adopting(slot, assignment);
            } else {
                assignment.run();
            }
        }
    }

    /** Makes sure that the slot is empty here for good, and returns the stamp under which it can be assigned. */
    long vacate(int slot, String target) {
        Move mark = tasks.exclusively(call -> markIfEmpty(call, slot));
        if (mark == null
                || !mark.peer()
                        .equals(Ownership.primaryShard(table.view().topology(), target)
                                .id())) {
            changes.commit(new Ownership.Migrate(table.view().me().id(), slot, target));
            mark = tasks.exclusively(call -> markIfEmpty(call, slot));
        }
        if (mark == null) {
            throw new Refusal("TRYAGAIN The move of hash slot " + slot + " was changed meanwhile");
        }
        barrier.await();
        return mark.stamp();
    }

    private @Nullable Move markIfEmpty(Call call, int slot) {
        View view = table.view();
        view.requireLead();
        if (exports.isInDoubt(slot)) {
            throw new Refusal("TRYAGAIN The move of this slot was interrupted, and is being checked");
        }
        if (call.keyspace().keysInSlot(slot, 1, name -> {}) > 0) {
            throw new Refusal("ERR Can't assign hashslot " + slot + " to a different node while "
                    + view.me().id() + " still holds keys for this hash slot.");
        }
        return view.shard().migrating().get(slot);
    }

    private static boolean isSettledOn(Topology topology, int slot, String primary) {
        Shard owner = topology.ownerOf(slot);
        return owner != null && owner.primary().equals(primary);
    }
}
