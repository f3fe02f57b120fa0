package io.mortise.cluster;

import io.mortise.api.bytes.Bytes;
import io.mortise.cluster.ClusterMessage.Ticket;
import io.mortise.cluster.topology.ClusterException;
import io.mortise.cluster.topology.Shard;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.SystemSession;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The target's side of a slot migration. {@link SlotExports} states the invariants.
 *
 * <p>Before the source sends keys on a connection, it presents a ticket there and waits for the answer. So the target
 * knows every connection that may still deliver a key, and a purge closes that connection. A ticket is valid only while
 * its epoch is that of the slot's owner, and no later ticket has been presented.
 */
final class SlotImports {

    private static final String SUPERSEDED = "cluster-superseded";

    private final SlotTable table;
    private final InSyncBarrier barrier;
    private final NodeTasks tasks;
    private final Map<Integer, Attempt> latest = new HashMap<>();
    private final Set<Integer> adopted = ConcurrentHashMap.newKeySet();

    SlotImports(SlotTable table, InSyncBarrier barrier, NodeTasks tasks) {
        this.table = table;
        this.barrier = barrier;
        this.tasks = tasks;
    }

    /** Lets the session deliver keys of the ticket's slot. */
    void admit(Ticket ticket, SystemSession session) {
        if (!table.view().shard().importing().containsKey(ticket.slot())) {
            throw new ClusterException("ERR I'm not importing hash slot " + ticket.slot());
        }
        replace(ticket, session.id());
    }

    void purge(ClusterMessage.Purge purge) {
        tasks.exclusively(call -> {
            if (table.view().shard().epoch() != purge.targetEpoch()) {
                throw new ClusterException("TRYAGAIN The target has failed over");
            }
            SystemSession last = SystemServer.of(call).sessions().find(replace(purge.ticket(), 0));
            if (last != null) {
                last.attributes().put(SUPERSEDED, "");
                last.abort();
            }
            purge.keys().forEach(name -> call.keyspace().delete(call.key(Bytes.wrap(name))));
            return null;
        });
        barrier.await();
    }

    /** A closed session may still be about to run one more request. */
    boolean isSuperseded(SystemSession session) {
        return session.attributes().containsKey(SUPERSEDED);
    }

    /**
     * Runs the action that assigns a vacated slot to this node, and meanwhile serves the slot without {@code ASKING}.
     * Otherwise the old owner might apply the change first, and the two nodes would redirect clients to each other.
     */
    void adopting(int slot, Runnable action) {
        adopted.add(slot);
        try {
            action.run();
        } finally {
            adopted.remove(slot);
        }
    }

    boolean hasAdopted(int slot) {
        return adopted.contains(slot);
    }

    /** Records the ticket as the slot's latest, and returns the session id of the previous attempt, or 0. */
    private synchronized long replace(Ticket ticket, long session) {
        ClusterView view = table.view();
        view.requireServingPrimary();
        if (!ticket.target().equals(view.me().shard())) {
            throw new ClusterException("ERR Hash slot " + ticket.slot() + " is migrating to another node");
        }
        Shard owner = view.topology().ownerOf(ticket.slot());
        Attempt last = latest.get(ticket.slot());
        boolean overtaken =
                last != null && last.ticket.epoch() == ticket.epoch() && last.ticket.number() > ticket.number();
        if (owner == null || owner.equals(view.shard()) || owner.epoch() != ticket.epoch() || overtaken) {
            throw new ClusterException("TRYAGAIN The sender is not the current owner of hash slot " + ticket.slot());
        }
        latest.put(ticket.slot(), new Attempt(ticket, session));
        return last == null ? 0 : last.session;
    }

    private record Attempt(Ticket ticket, long session) {}
}
