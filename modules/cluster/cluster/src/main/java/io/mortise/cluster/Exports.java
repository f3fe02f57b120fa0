package io.mortise.cluster;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.cluster.Message.Ticket;
import io.mortise.cluster.topology.Move;
import io.mortise.cluster.topology.Ownership;
import io.mortise.cluster.topology.Refusal;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.Topology;
import io.mortise.spi.routing.Router;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The source's side of a slot's move. Each key of the slot has one home at any time: this shard while it holds the key,
 * and the target otherwise.
 *
 * <ol>
 *   <li><b>A key leaves only for a safe place.</b> The target's reply to {@code RESTORE} waits for its in-sync replicas
 *       like any other, and only then is the key deleted here. The {@code ASK} that follows waits for ours to have the
 *       deletion. No key is created here in a slot that is marked.
 *   <li><b>No stale copy is ever served.</b> A {@code MIGRATE} that fails, or that a former primary was running, may
 *       leave one on the target, or even put one there later. The slot is then <em>in doubt</em>: it is not written, and
 *       nobody is sent on, until the target has cut that attempt off and dropped its copies of the keys that are here.
 *       {@linkplain Ticket Tickets} keep a delayed attempt from undoing a later one; see {@link Imports}.
 *   <li><b>A slot changes hands only when it is empty here</b>, on every in-sync replica too, and under the very mark
 *       that keeps it so. Whatever this node then believes about the slot, it has no key to acknowledge a write for.
 * </ol>
 */
final class Exports {

    private static final Logger LOG = LoggerFactory.getLogger(Exports.class);
    private static final int KEYS_PER_PURGE = 1000;

    private final ClusterSettings settings;
    private final SlotTable table;
    private final Bus bus;
    private final InSyncBarrier barrier;
    private final NodeTasks tasks;
    private final AtomicLong numbers = new AtomicLong(System.currentTimeMillis());
    private final AtomicBoolean settling = new AtomicBoolean();

    /** For each slot in doubt, a number that tells this doubt from a later one. */
    private final Map<Integer, Long> doubts = new ConcurrentHashMap<>();

    Exports(ClusterSettings settings, SlotTable table, Bus bus, InSyncBarrier barrier, NodeTasks tasks) {
        this.settings = settings;
        this.table = table;
        this.bus = bus;
        this.barrier = barrier;
        this.tasks = tasks;
    }

    boolean isInDoubt(int slot) {
        return doubts.containsKey(slot);
    }

    /** Hears of a new view, while no command runs. */
    void follow(View before, View after) {
        Set<Integer> moving = after.leads() ? after.shard().migrating().keySet() : Set.of();
        doubts.keySet().retainAll(moving);
        if (!before.leads() || before.shard().epoch() != after.shard().epoch() || before.leased() != after.leased()) {
            moving.forEach(this::doubt);
        }
    }

    /** Begins to clear the doubts, unless that is under way. */
    void settleSoon() {
        if (!doubts.isEmpty() && settling.compareAndSet(false, true)) {
            tasks.execute(() -> {
                try {
                    Map.copyOf(doubts).forEach(this::settle);
                } finally {
                    settling.set(false);
                }
            });
        }
    }

    Router.Transfer transfer(int slot) {
        Ticket ticket = ticket(table.view(), slot);
        return new Router.Transfer() {
            @Override
            public List<Bytes> handshake() {
                return ticket == null ? List.of() : transferCommand(ticket);
            }

            @Override
            public void markCopiesOnTarget() {
                if (ticket != null) {
                    doubt(slot);
                }
            }
        };
    }

    /** The request that shows a ticket to the target. */
    private static List<Bytes> transferCommand(Ticket ticket) {
        return List.of(
                Bytes.of("CLUSTER"),
                Bytes.of("TRANSFER"),
                Bytes.of(ticket.slot()),
                Bytes.of(ticket.epoch()),
                Bytes.of(ticket.number()),
                Bytes.of(ticket.target()));
    }

    private void doubt(int slot) {
        doubts.put(slot, numbers.incrementAndGet());
    }

    private @Nullable Ticket ticket(View view, int slot) {
        Move move = view.shard().migrating().get(slot);
        return move == null ? null : new Ticket(slot, view.shard().epoch(), numbers.incrementAndGet(), move.peer());
    }

    private void settle(int slot, long doubt) {
        try {
            List<byte[]> held = new ArrayList<>();
            Ticket ticket = tasks.exclusively(call -> {
                table.view().requireLead();
                call.keyspace().keysInSlot(slot, Long.MAX_VALUE, name -> held.add(name.toArray()));
                return isInDoubt(slot) ? ticket(table.view(), slot) : null;
            });
            if (ticket != null) {
                purge(ticket, held);
                barrier.await();
                doubts.remove(slot, doubt);
                LOG.info("The interrupted move of slot {} can go on; {} keys are still here", slot, held.size());
            }
        } catch (Refusal e) {
            LOG.debug("Slot {} stays in doubt: {}", slot, e.error());
        }
    }

    private void purge(Ticket ticket, List<byte[]> keys) {
        Topology topology = table.view().topology();
        Shard target = topology.shards().get(ticket.target());
        if (target == null) {
            throw new Refusal("TRYAGAIN The target has left");
        }
        Duration limit = Duration.ofMillis(Math.max(1000, settings.nodeTimeout.get() / 3));
        int from = 0;
        do {
            List<byte[]> batch = keys.subList(from, Math.min(keys.size(), from + KEYS_PER_PURGE));
            bus.call(topology.primaryOf(target), new Message.Purge(ticket, target.epoch(), batch), limit);
            from += KEYS_PER_PURGE;
        } while (from < keys.size());
    }
}
