package io.mortise.cluster;

import io.mortise.cluster.topology.ClusterException;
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
 * The handshake of {@code CLUSTER MEET}. Raft groups cannot merge, so a node that is alone always joins the other
 * node's group. If both are alone, the node that receives the handshake founds the group.
 *
 * <p>A node that is waiting to be admitted neither starts nor accepts another handshake. So a script can introduce many
 * nodes to each other at once and still get one cluster.
 */
final class MeetHandshake {

    private static final Logger LOG = LoggerFactory.getLogger(MeetHandshake.class);
    private static final String BUSY = "TRYAGAIN The other node is busy joining a cluster";
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final int ADMISSION_ATTEMPTS = 5;

    private final TopologyStore store;
    private final SlotTable table;
    private final ClusterBus bus;
    private final TopologyChanges changes;
    private final NodeHealth clock;
    private final NodeTasks tasks;
    private final Member member;

    // Guarded by this.
    private long joiningUntil = NodeHealth.NEVER;
    private boolean founding;

    MeetHandshake(
            TopologyStore store,
            SlotTable table,
            ClusterBus bus,
            TopologyChanges changes,
            NodeHealth clock,
            NodeTasks tasks,
            Member member) {
        this.store = store;
        this.table = table;
        this.bus = bus;
        this.changes = changes;
        this.clock = clock;
        this.tasks = tasks;
        this.member = member;
    }

    /** Returns once the two nodes have agreed which one joins the other. The join then runs in the background. */
    void meet(Address address) {
        tasks.until(() -> tryToMeet(address), TIMEOUT, BUSY);
    }

    /** Answers the handshake of another node. */
    synchronized ClusterMessage answer(Peer sender, ClusterMessage.Meet theirs) {
        if (sender.id().equals(member.id())) {
            return handshake();
        }
        if (isBusy()) {
            throw new ClusterException(BUSY);
        }
        if (theirs.lone()) {
            requireCompatible(theirs, handshake());
            founding = member.group() == null;
            admit(sender.address());
        } else if (member.group() == null) {
            requireCompatible(handshake(), theirs);
            joiningUntil = clock.now() + TIMEOUT.toMillis();
        } else if (!Objects.equals(sender.group(), member.group())) {
            throw new ClusterException("ERR Both nodes are in clusters already, and clusters cannot merge."
                    + " Run CLUSTER RESET on the node that is to join");
        }
        return handshake();
    }

    private boolean tryToMeet(Address address) {
        ClusterMessage.Meet mine;
        synchronized (this) {
            if (isBusy()) {
                return false;
            }
            mine = handshake();
            joiningUntil = mine.lone() ? clock.now() + TIMEOUT.toMillis() : NodeHealth.NEVER;
        }
        try {
            ClusterMessage.Meet theirs = (ClusterMessage.Meet)
                    ClusterBus.await(bus.ask(address, mine), TIMEOUT, "ERR Cannot meet " + address);
            if (theirs.node().equals(member.id())) {
                cancelJoin();
            } else if (theirs.lone()) {
                admit(address);
            }
            return true;
        } catch (ClusterException e) {
            cancelJoin();
            if (!e.error().startsWith("TRYAGAIN")) {
                throw e;
            }
            // A random pause, so that two nodes that meet each other do not collide again.
            LockSupport.parkNanos(
                    TimeUnit.MILLISECONDS.toNanos(ThreadLocalRandom.current().nextLong(200)));
            return false;
        }
    }

    private ClusterMessage.Meet handshake() {
        Topology topology = table.view().topology();
        SlotSet slots = topology.shards().values().stream().map(Shard::slots).reduce(SlotSet.NONE, SlotSet::plus);
        return new ClusterMessage.Meet(
                member.id(),
                member.group() == null && !founding,
                slots,
                topology.nodes().keySet());
    }

    private static void requireCompatible(ClusterMessage.Meet joiner, ClusterMessage.Meet cluster) {
        if (cluster.members().contains(joiner.node())) {
            throw new ClusterException(
                    "ERR The cluster still lists node " + joiner.node() + ". Run CLUSTER FORGET on it first");
        }
        int shared = joiner.slots().firstSharedWith(cluster.slots());
        if (shared >= 0) {
            throw new ClusterException(
                    "ERR Both sides serve slot " + shared + ". Run CLUSTER DELSLOTS on one of them first");
        }
    }

    private void found() {
        try {
            if (member.group() == null) {
                store.found(member);
            }
        } catch (IOException e) {
            throw new ClusterException("ERR Cannot found a cluster: " + e.getMessage());
        } finally {
            synchronized (this) {
                founding = false;
            }
        }
    }

    /** Founds the group if needed, and admits the node. Runs in the background, because Raft is slow to load. */
    private void admit(Address address) {
        tasks.execute(() -> {
            for (int attempt = 1;
                    attempt <= ADMISSION_ATTEMPTS && !Thread.currentThread().isInterrupted();
                    attempt++) {
                try {
                    found();
                    ClusterBus.await(member.admit(address), TIMEOUT, "The node at " + address + " could not join");
                    return;
                } catch (ClusterException e) {
                    LOG.warn("{} (attempt {} of {})", e.error(), attempt, ADMISSION_ATTEMPTS);
                }
            }
        });
    }

    private boolean isBusy() {
        return founding || !changes.isStable() || (member.group() == null && clock.now() < joiningUntil);
    }

    private synchronized void cancelJoin() {
        joiningUntil = NodeHealth.NEVER;
    }
}
