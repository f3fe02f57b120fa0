package io.mortise.cluster;

import io.mortise.cluster.topology.Refusal;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.SlotSet;
import io.mortise.cluster.topology.Topology;
import io.mortise.coordination.Address;
import io.mortise.coordination.Member;
import io.mortise.coordination.Peer;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code CLUSTER MEET}. Raft groups cannot merge, so a lone node always joins the other's group, and where both are
 * lone, the one that is met founds it. A node that expects to be admitted starts and accepts no other meeting, so that
 * a script can introduce many nodes to each other at once and still get one cluster.
 */
final class Meetings {


    private static final Logger LOG = LoggerFactory.getLogger(Meetings.class);
    private static final String BUSY = "TRYAGAIN The other node is busy joining a cluster";
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int ADMISSION_ATTEMPTS = 5;

    private final Ledger ledger;
    private final SlotTable table;
    private final Bus bus;
    private final TopologyChanges changes;
    private final Pulse clock;
    private final NodeTasks tasks;
    private final Member member;

    // Guarded by this.
    private long joiningUntil = Pulse.NEVER;
    private boolean founding;

    Meetings(Ledger ledger, SlotTable table, Bus bus, TopologyChanges changes, Pulse clock, NodeTasks tasks, Member member) {
        this.ledger = ledger;
        this.table = table;
        this.bus = bus;
        this.changes = changes;
        this.clock = clock;
        this.tasks = tasks;
        this.member = member;
    }

    /** Returns once the two have agreed who joins whom, which then happens in the background. */
    void meet(Address address) {
        tasks.until(() -> tryToMeet(address), PATIENCE, BUSY);
    }

    /** The answer to another node's meeting. */
    synchronized Message answer(Peer sender, Message.Meet theirs) {
        if (sender.id().equals(member.id())) {
            return introduction();
        }
        if (isBusy()) {
            throw new Refusal(BUSY);
        }
        if (theirs.lone()) {
            requireFit(theirs, introduction());
            founding = member.group() == null;
            admit(sender.address());
        } else if (member.group() == null) {
            requireFit(introduction(), theirs);
            joiningUntil = clock.now() + PATIENCE.toMillis();
        } else if (!Objects.equals(sender.group(), member.group())) {
            throw new Refusal("ERR Both nodes are in clusters already, and clusters cannot merge."
                    + " Run CLUSTER RESET on the node that is to join");
        }
        return introduction();
    }

    private boolean tryToMeet(Address address) {
        Message.Meet mine;
        synchronized (this) {
            if (isBusy()) {
                return false;
            }
            mine = introduction();
            joiningUntil = mine.lone() ? clock.now() + PATIENCE.toMillis() : Pulse.NEVER;
        }
        try {
            Message.Meet theirs =
                    (Message.Meet) Bus.await(bus.ask(address, mine), PATIENCE, "ERR Cannot meet " + address);
            if (theirs.node().equals(member.id())) {
                expectNothing();
            } else if (theirs.lone()) {
                admit(address);
            }
            return true;
        } catch (Refusal e) {
            expectNothing();
            if (!e.error().startsWith("TRYAGAIN")) {
                throw e;
            }
            // Two nodes that meet each other have to fall out of step.
            LockSupport.parkNanos(
                    TimeUnit.MILLISECONDS.toNanos(ThreadLocalRandom.current().nextLong(200)));
            return false;
        }
    }

    private Message.Meet introduction() {
        Topology topology = table.view().topology();
        SlotSet slots = topology.shards().values().stream().map(Shard::slots).reduce(SlotSet.NONE, SlotSet::plus);
        return new Message.Meet(
                member.id(),
                member.group() == null && !founding,
                slots,
                topology.nodes().keySet());
    }

    private static void requireFit(Message.Meet joiner, Message.Meet cluster) {
        if (cluster.members().contains(joiner.node())) {
            throw new Refusal("ERR The cluster still lists node " + joiner.node() + ". Run CLUSTER FORGET on it first");
        }
        int shared = joiner.slots().firstSharedWith(cluster.slots());
        if (shared >= 0) {
            throw new Refusal("ERR Both sides serve slot " + shared + ". Run CLUSTER DELSLOTS on one of them first");
        }
    }

    private void found() {
        try {
            if (member.group() == null) {
                ledger.found(member);
            }
        } catch (IOException e) {
            throw new Refusal("ERR Cannot found a cluster: " + e.getMessage());
        } finally {
            synchronized (this) {
                founding = false;
            }
        }
    }

    /** Founds the group first, if there is none. Loading Raft takes longer than the other node would wait. */
    private void admit(Address address) {
        tasks.execute(() -> {
            for (int attempt = 1;
                    attempt <= ADMISSION_ATTEMPTS && !Thread.currentThread().isInterrupted();
                    attempt++) {
                try {
                    found();
                    Bus.await(member.admit(address), PATIENCE, "The node at " + address + " could not join");
                    return;
                } catch (Refusal e) {
                    LOG.warn("{} (attempt {} of {})", e.error(), attempt, ADMISSION_ATTEMPTS);
                }
            }
        });
    }

    private boolean isBusy() {
        return founding || !changes.isSettled() || (member.group() == null && clock.now() < joiningUntil);
    }

    private synchronized void expectNothing() {
        joiningUntil = Pulse.NEVER;
    }
}
