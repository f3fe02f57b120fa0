package io.mortise.cluster;

import io.mortise.cluster.topology.Node;
import io.mortise.coordination.Member;
import io.mortise.coordination.Peer;
import io.mortise.replication.service.Replication;
import io.mortise.spi.routing.Routing;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Pings the other nodes, and keeps this node's lease. Voters and nodes of the same shard are pinged more often.
 *
 * <p>The lease lasts for the node timeout, counted from the sending of the latest pings that a majority of the voters
 * answered. An answer counts only if the voter knows of no later primary in this node's shard. So a node that resumes
 * from a pause does not serve reads from an outdated view.
 */
final class Heartbeats implements NodeHealth {

    private static final long LONGEST_INTERVAL_MILLIS = 1000;
    private static final int BEATS_PER_TIMEOUT = 10;

    private final Member member;
    private final ClusterBus bus;
    private final ClusterSettings settings;
    private final Replication replication;
    private final Routing routing;
    private final Supplier<ClusterView> views;
    private final Map<String, Contact> contacts = new ConcurrentHashMap<>();
    private long leaseFrom = NEVER;
    private volatile long leaseUntil = NEVER;
    private long exclusiveCommand;
    private volatile long ranAt = now();

    Heartbeats(
            Member member,
            ClusterBus bus,
            ClusterSettings settings,
            Replication replication,
            Routing routing,
            Supplier<ClusterView> views) {
        this.routing = routing;
        this.member = member;
        this.bus = bus;
        this.settings = settings;
        this.replication = replication;
        this.views = views;
    }

    /** Sends the pings that are due. */
    void beat() {
        long current = routing.exclusiveCommandNumber();
        if (current == 0 || current != exclusiveCommand) {
            exclusiveCommand = current;
            ranAt = now();
        }
        renewLease();
        ClusterView view = views.get();
        contacts.keySet().retainAll(view.topology().nodes().keySet());
        long timeout = settings.nodeTimeout.get();
        Set<String> voters = member.voters();
        for (Node node : view.topology().nodes().values()) {
            boolean isClose =
                    voters.contains(node.id()) || node.shard().equals(view.me().shard());
            long interval = isClose ? Math.min(LONGEST_INTERVAL_MILLIS, timeout / BEATS_PER_TIMEOUT) : timeout / 3;
            if (!node.id().equals(member.id()) && now() - contact(node).askedAt >= interval) {
                ping(node, view.shard().epoch());
            }
        }
    }

    ClusterMessage answer(Peer sender, ClusterMessage.Ping ping) {
        if (!ping.node().equals(member.id())) {
            return new ClusterMessage.Refused("ERR Another node is at this address now");
        }
        ClusterView view = views.get();
        Node node = view.topology().nodes().get(sender.id());
        if (node != null) {
            contact(node).heardAt = now();
        }
        return new ClusterMessage.Pong(
                node == null
                        ? ClusterMessage.Pong.UNKNOWN_NODE
                        : view.topology().shardOf(node).epoch(),
                view.leads() && view.leased() && !isStalled(),
                replication.status().offset());
    }

    /** Starts a lease. Called when a proposal of this node has just been committed, which proves a majority. */
    synchronized void grantLease() {
        leaseFrom = now();
        renewLease();
    }

    /** Extends the lease from the voters' latest answers. If this node is alone or the only voter, it never expires. */
    synchronized void renewLease() {
        Set<String> voters = member.voters();
        List<Long> confirmedTimes = voters.stream()
                .map(id -> id.equals(member.id()) ? now() : contacts.getOrDefault(id, new Contact()).confirmedAt)
                .sorted(Comparator.reverseOrder())
                .toList();
        boolean needsNoVotes = member.group() == null || voters.equals(Set.of(member.id()));
        if (needsNoVotes) {
            leaseFrom = now();
        } else if (!confirmedTimes.isEmpty()) {
            leaseFrom = Math.max(leaseFrom, confirmedTimes.get(confirmedTimes.size() / 2));
        }
        leaseUntil = needsNoVotes ? Long.MAX_VALUE : leaseFrom + settings.nodeTimeout.get();
    }

    /** Reads the clock, so the answer is right even just after a pause of the process. */
    boolean holdsLease() {
        long until = leaseUntil;
        return until == Long.MAX_VALUE || now() < until;
    }

    @Override
    public boolean isStalled() {
        return now() - ranAt > settings.nodeTimeout.get() / BEATS_PER_TIMEOUT;
    }

    /** The milliseconds since the node was last heard from, or since this node learned of it if that is later. */
    long silenceOf(Node node) {
        Contact contact = contact(node);
        return node.id().equals(member.id()) ? 0 : now() - Math.max(contact.knownSince, contact.heardAt);
    }

    boolean isSilent(Node node) {
        return silenceOf(node) > settings.nodeTimeout.get();
    }

    /** Whether a message from the node has arrived within half the node timeout. */
    boolean isResponsive(Node node) {
        return node.id().equals(member.id()) || now() - contact(node).heardAt < settings.nodeTimeout.get() / 2;
    }

    /** When this node learned of the other node, in Unix milliseconds. */
    long knownSince(Node node) {
        return System.currentTimeMillis() - (now() - contact(node).knownSince);
    }

    @Override
    public long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    @Override
    public long lastServed(Node node) {
        return contact(node).servedAt;
    }

    @Override
    public long offsetOf(Node node) {
        return node.id().equals(member.id()) ? replication.status().offset() : contact(node).offset;
    }

    private void ping(Node node, long epoch) {
        Contact contact = contact(node);
        long sentAt = now();
        contact.askedAt = sentAt;
        CompletableFuture<?> unused = bus.ask(bus.addressOf(node), new ClusterMessage.Ping(node.id()))
                .thenAccept(answer -> contact.record((ClusterMessage.Pong) answer, sentAt, epoch));
    }

    private Contact contact(Node node) {
        return contacts.computeIfAbsent(node.id(), unused -> new Contact());
    }

    private final class Contact {
        private final long knownSince = now();
        private volatile long askedAt = NEVER;
        private volatile long heardAt = NEVER;
        private volatile long confirmedAt = NEVER;
        private volatile long servedAt = NEVER;
        private volatile long offset;

        synchronized void record(ClusterMessage.Pong pong, long sentAt, long epoch) {
            heardAt = now();
            offset = pong.offset();
            if (pong.serves()) {
                servedAt = now();
            }
            if (pong.epoch() <= epoch) {
                confirmedAt = Math.max(confirmedAt, sentAt);
            }
        }
    }
}
