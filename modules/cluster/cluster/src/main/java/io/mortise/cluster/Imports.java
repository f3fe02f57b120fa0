package io.mortise.cluster;

import io.mortise.api.bytes.Bytes;
import io.mortise.cluster.Message.Ticket;
import io.mortise.cluster.topology.Refusal;
import io.mortise.cluster.topology.Shard;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.SystemSession;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The target's side of a slot's move; {@link Exports} has the rules.
 *
 * <p>The source shows a ticket on a connection, and waits for the answer, before it sends keys on it. So every
 * connection that may still deliver a key is known here, and a purge closes it. A ticket is good only while its epoch is
 * that of the slot's owner, and no later one has been shown.
 */
final class Imports {

    private static final String SUPERSEDED = "cluster-superseded";

    private final SlotTable table;
    private final InSyncBarrier barrier;
    private final NodeTasks tasks;
    private final Map<Integer, Attempt> latest = new HashMap<>();
    private final Set<Integer> adopted = ConcurrentHashMap.newKeySet();

    Imports(SlotTable table, InSyncBarrier barrier, NodeTasks tasks) {
        this.table = table;
        this.barrier = barrier;
        this.tasks = tasks;
    }

    /** Lets the session deliver keys of the ticket's slot. */
    void admit(Ticket ticket, SystemSession session) {
        if (!table.view().shard().importing().containsKey(ticket.slot())) {
            throw new Refusal("ERR I'm not importing hash slot " + ticket.slot());
        }
        replace(ticket, session.id());
    }

    void purge(Message.Purge purge) {
        tasks.exclusively(call -> {
            if (table.view().shard().epoch() != purge.targetEpoch()) {
                throw new Refusal("TRYAGAIN The target has failed over");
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
     * Serves a slot that its owner has vacated without {@code ASKING}, while the action assigns it. Otherwise the owner
     * might hear of that first, and the two would send clients back and forth.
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

    /** Returns the id of the last attempt's session, or 0. */
    private synchronized long replace(Ticket ticket, long session) {
        View view = table.view();
        view.requireLead();
        if (!ticket.target().equals(view.me().shard())) {
            throw new Refusal("ERR Hash slot " + ticket.slot() + " is migrating to another node");
        }
        Shard owner = view.topology().ownerOf(ticket.slot());
        Attempt last = latest.get(ticket.slot());
        boolean overtaken =
                last != null && last.ticket.epoch() == ticket.epoch() && last.ticket.number() > ticket.number();
        if (owner == null || owner.equals(view.shard()) || owner.epoch() != ticket.epoch() || overtaken) {
            throw new Refusal("TRYAGAIN The sender is not the current owner of hash slot " + ticket.slot());
        }
        latest.put(ticket.slot(), new Attempt(ticket, session));
        return last == null ? 0 : last.session;
    }

    private record Attempt(Ticket ticket, long session) {}
}
