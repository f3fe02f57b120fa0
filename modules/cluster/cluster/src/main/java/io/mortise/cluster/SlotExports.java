package io.mortise.cluster;

import io.mortise.api.bytes.Bytes;
import io.mortise.cluster.ClusterMessage.Ticket;
import io.mortise.cluster.topology.ClusterException;
import io.mortise.cluster.topology.MigrationMark;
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
 * The source's side of a slot migration. Each key of the slot has one home at any time: this shard while it holds the
 * key, and the target otherwise.
 *
 * <ol>
 *   <li><b>A key leaves only for a safe place.</b> The target's reply to {@code RESTORE} waits for its in-sync replicas
 *       like any other, and only then is the key deleted here. The {@code ASK} that follows waits for ours to have the
 *       deletion. No key is created here in a slot that is marked.
 *   <li><b>No stale copy is ever served.</b> A {@code MIGRATE} that fails, or that a former primary was running, may
 *       leave one on the target, or even put one there later. The slot is then <em>in doubt</em>: it is not written,
 *       and no client is redirected, until the target has cut that attempt off and dropped its copies of the keys that
 *       are here. {@linkplain Ticket Tickets} keep a delayed attempt from undoing a later one; see {@link SlotImports}.
 *   <li><b>A slot changes hands only when it is empty here</b>, on every in-sync replica too, and under the very mark
 *       that keeps it so. Whatever this node then believes about the slot, it has no key to acknowledge a write for.
 * </ol>
 */
final class SlotExports {

    private static final Logger LOG = LoggerFactory.getLogger(SlotExports.class);
    private static final int KEYS_PER_PURGE = 1000;

    private final ClusterSettings settings;
    private final SlotTable table;
    private final ClusterBus bus;
    private final InSyncBarrier barrier;
    private final NodeTasks tasks;
    private final AtomicLong numbers = new AtomicLong(System.currentTimeMillis());
    private final AtomicBoolean resolving = new AtomicBoolean();

    /** For each slot in doubt, a sequence number. A later failure on the same slot gets a higher number. */
    private final Map<Integer, Long> inDoubt = new ConcurrentHashMap<>();

    SlotExports(ClusterSettings settings, SlotTable table, ClusterBus bus, InSyncBarrier barrier, NodeTasks tasks) {
        this.settings = settings;
        this.table = table;
        this.bus = bus;
        this.barrier = barrier;
        this.tasks = tasks;
    }

    boolean isInDoubt(int slot) {
        return inDoubt.containsKey(slot);
    }

    /** Called under the gate when the view changes. */
    void viewChanged(ClusterView before, ClusterView after) {
        Set<Integer> moving = after.leads() ? after.shard().migrating().keySet() : Set.of();
        inDoubt.keySet().retainAll(moving);
        if (!before.leads() || before.shard().epoch() != after.shard().epoch() || before.leased() != after.leased()) {
            moving.forEach(this::markInDoubt);
        }
    }

    /** Starts to resolve the slots in doubt in the background, unless that is already running. */
    void resolveInBackground() {
        if (!inDoubt.isEmpty() && resolving.compareAndSet(false, true)) {
            tasks.execute(() -> {
                try {
                    Map.copyOf(inDoubt).forEach(this::resolve);
                } finally {
                    resolving.set(false);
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
                    markInDoubt(slot);
                }
            }
        };
    }

    /** The {@code CLUSTER TRANSFER} request that presents a ticket to the target. */
    private static List<Bytes> transferCommand(Ticket ticket) {
        return List.of(
                Bytes.of("CLUSTER"),
                Bytes.of("TRANSFER"),
                Bytes.of(ticket.slot()),
                Bytes.of(ticket.epoch()),
                Bytes.of(ticket.number()),
                Bytes.of(ticket.target()));
    }

    private void markInDoubt(int slot) {
        inDoubt.put(slot, numbers.incrementAndGet());
    }

    private @Nullable Ticket ticket(ClusterView view, int slot) {
        MigrationMark move = view.shard().migrating().get(slot);
        return move == null ? null : new Ticket(slot, view.shard().epoch(), numbers.incrementAndGet(), move.peer());
    }

    private void resolve(int slot, long sequence) {
        try {
            List<byte[]> held = new ArrayList<>();
            Ticket ticket = tasks.exclusively(call -> {
                table.view().requireServingPrimary();
                call.keyspace().keysInSlot(slot, Long.MAX_VALUE, name -> held.add(name.toArray()));
                return isInDoubt(slot) ? ticket(table.view(), slot) : null;
            });
            if (ticket != null) {
                purge(ticket, held);
                barrier.await();
                inDoubt.remove(slot, sequence);
                LOG.info("The interrupted move of slot {} can go on; {} keys are still here", slot, held.size());
            }
        } catch (ClusterException e) {
            LOG.debug("Slot {} stays in doubt: {}", slot, e.error());
        }
    }

    private void purge(Ticket ticket, List<byte[]> keys) {
        Topology topology = table.view().topology();
        Shard target = topology.shards().get(ticket.target());
        if (target == null) {
            throw new ClusterException("TRYAGAIN The target has left");
        }
        Duration limit = Duration.ofMillis(Math.max(1000, settings.nodeTimeout.get() / 3));
        int from = 0;
        do {
            List<byte[]> batch = keys.subList(from, Math.min(keys.size(), from + KEYS_PER_PURGE));
            bus.call(topology.primaryOf(target), new ClusterMessage.Purge(ticket, target.epoch(), batch), limit);
            from += KEYS_PER_PURGE;
        } while (from < keys.size());
    }
}
