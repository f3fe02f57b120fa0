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
 * Asks the other nodes whether they are there: often for the voters and the node's own shard, seldom for the rest.
 *
 * <p>The lease lasts for the node timeout from the moment at which most voters were last asked and did answer. An answer
 * counts only if the voter knows of no later primary in this node's shard, so a node that wakes from a pause does not
 * serve reads on what it knew before.
 */
final class Heartbeats implements Pulse {

    private static final long LONGEST_INTERVAL_MILLIS = 1000;
    private static final int BEATS_PER_TIMEOUT = 10;

    private final Member member;
    private final Bus bus;
    private final ClusterSettings settings;
    private final Replication replication;
    private final Routing routing;
    private final Supplier<View> views;
    private final Map<String, Contact> contacts = new ConcurrentHashMap<>();
    private long leaseFrom = NEVER;
    private volatile long leaseUntil = NEVER;
    private long standstill;
    private volatile long ranAt = now();

    Heartbeats(
            Member member,
            Bus bus,
            ClusterSettings settings,
            Replication replication,
            Routing routing,
            Supplier<View> views) {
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
        if (current == 0 || current != standstill) {
            standstill = current;
            ranAt = now();
        }
        renewLease();
        View view = views.get();
        contacts.keySet().retainAll(view.topology().nodes().keySet());
        long timeout = settings.nodeTimeout.get();
        Set<String> voters = member.voters();
        for (Node node : view.topology().nodes().values()) {
            boolean matters =
                    voters.contains(node.id()) || node.shard().equals(view.me().shard());
            long interval = matters ? Math.min(LONGEST_INTERVAL_MILLIS, timeout / BEATS_PER_TIMEOUT) : timeout / 3;
            if (!node.id().equals(member.id()) && now() - contact(node).askedAt >= interval) {
                ping(node, view.shard().epoch());
            }
        }
    }

    Message answer(Peer asker, Message.Ping ping) {
        if (!ping.node().equals(member.id())) {
            return new Message.Refused("ERR Another node is at this address now");
        }
        View view = views.get();
        Node node = view.topology().nodes().get(asker.id());
        if (node != null) {
            contact(node).heardAt = now();
        }
        return new Message.Pong(
                node == null
                        ? Message.Pong.STRANGER
                        : view.topology().shardOf(node).epoch(),
                view.leads() && view.leased() && !standsStill(),
                replication.status().offset());
    }

    /** Starts a lease, for a node whose proposal has just been agreed. */
    synchronized void grantLease() {
        leaseFrom = now();
        renewLease();
    }

    /** Takes the voters' latest answers into account. A node that needs nobody's vote cannot be replaced. */
    synchronized void renewLease() {
        Set<String> voters = member.voters();
        List<Long> vouched = voters.stream()
                .map(id -> id.equals(member.id()) ? now() : contacts.getOrDefault(id, new Contact()).vouchedAt)
                .sorted(Comparator.reverseOrder())
                .toList();
        boolean sovereign = member.group() == null || voters.equals(Set.of(member.id()));
        if (sovereign) {
            leaseFrom = now();
        } else if (!vouched.isEmpty()) {
            leaseFrom = Math.max(leaseFrom, vouched.get(vouched.size() / 2));
        }
        leaseUntil = sovereign ? Long.MAX_VALUE : leaseFrom + settings.nodeTimeout.get();
    }

    /** It is cheap, and right also in the first moment after a pause. */
    boolean holdsLease() {
        long until = leaseUntil;
        return until == Long.MAX_VALUE || now() < until;
    }

    @Override
    public boolean standsStill() {
        return now() - ranAt > settings.nodeTimeout.get() / BEATS_PER_TIMEOUT;
    }

    /** How long nothing has been heard of the node, counted from when this one learned of it. */
    long silenceOf(Node node) {
        Contact contact = contact(node);
        return node.id().equals(member.id()) ? 0 : now() - Math.max(contact.knownSince, contact.heardAt);
    }

    boolean isSilent(Node node) {
        return silenceOf(node) > settings.nodeTimeout.get();
    }

    /** Whether it has truly been heard of lately. */
    boolean isLively(Node node) {
        return node.id().equals(member.id()) || now() - contact(node).heardAt < settings.nodeTimeout.get() / 2;
    }

    /** When this node learned of it, in Unix milliseconds. */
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
        CompletableFuture<?> unused = bus.ask(bus.addressOf(node), new Message.Ping(node.id()))
                .thenAccept(answer -> contact.take((Message.Pong) answer, sentAt, epoch));
    }

    private Contact contact(Node node) {
        return contacts.computeIfAbsent(node.id(), unused -> new Contact());
    }

    private final class Contact {
        private final long knownSince = now();
        private volatile long askedAt = NEVER;
        private volatile long heardAt = NEVER;
        private volatile long vouchedAt = NEVER;
        private volatile long servedAt = NEVER;
        private volatile long offset;

        synchronized void take(Message.Pong pong, long sentAt, long epoch) {
            heardAt = now();
            offset = pong.offset();
            if (pong.serves()) {
                servedAt = now();
            }
            if (pong.epoch() <= epoch) {
                vouchedAt = Math.max(vouchedAt, sentAt);
            }
        }
    }
}
