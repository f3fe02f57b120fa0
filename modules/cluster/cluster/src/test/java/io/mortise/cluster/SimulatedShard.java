package io.mortise.cluster;

import io.mortise.api.Subscription;
import io.mortise.api.keyspace.Key;
import io.mortise.cluster.topology.ClusterException;
import io.mortise.cluster.topology.LeadershipChange;
import io.mortise.cluster.topology.MembershipChange;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.NodeEndpoint;
import io.mortise.cluster.topology.RecordCodec;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.SlotSet;
import io.mortise.cluster.topology.Topology;
import io.mortise.cluster.topology.TopologyChange;
import io.mortise.coordination.Address;
import io.mortise.replication.service.InSyncSetTracker;
import io.mortise.replication.service.Replication;
import io.mortise.replication.service.Supervisor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One shard whose members run the real {@link RoleReconciler}, on a log, links and clocks that do their worst:
 * proposals are delayed, lost and repeated, views are stale, acknowledgements arrive late, and suspicions are random.
 */
final class SimulatedShard {

    final List<Member> members = new ArrayList<>();
    final Set<Integer> acknowledged = new HashSet<>();

    private final Random random;
    private final ClusterSettings settings = new ClusterSettings();
    private final List<Topology> log = new ArrayList<>();
    private final List<Proposal> underWay = new ArrayList<>();
    private boolean stormy = true;
    private boolean logStalls;
    private long now;
    private int writes;

    SimulatedShard(long seed, int size) {
        random = new Random(seed);
        settings.nodeTimeout.assign("2000");
        Topology topology = Topology.of(node(0), 1, SlotSet.range(0, Key.SLOTS - 1));
        for (int index = 1; index < size; index++) {
            topology = topology.after(new MembershipChange.Join(node(index), 0, SlotSet.NONE))
                    .after(new MembershipChange.Replicate("n" + index, "n0"));
        }
        log.add(topology);
        IntStream.range(0, size).forEach(index -> members.add(new Member(node(index), new ArrayList<>())));
    }

    Shard agreed() {
        return latest().shard("s0");
    }

    /** From now on nothing fails. */
    void calm() {
        stormy = false;
    }

    void step() {
        Member member = members.get(random.nextInt(members.size()));
        now += stormy && random.nextInt(100) == 0 ? 1000 : random.nextInt(3);
        switch (random.nextInt(8)) {
            case 0 -> commitOne();
            case 1 -> member.applied = Math.min(member.applied + 1, log.size() - 1);
            case 2, 3 -> member.review();
            case 4 -> member.write();
            case 5 -> member.copy();
            case 6 -> member.hearAcknowledgement();
            default -> disturb(member);
        }
        member.release();
    }

    private void disturb(Member member) {
        switch (stormy ? random.nextInt(150) : -1) {
            case 0 -> restart(member);
            case 1, 2 -> member.cutLink();
            case 3, 4 -> member.suspects = !member.suspects;
            case 5 -> member.leased = false;
            case 6 -> member.roles.takeOver(false, "a client");
            case 8 -> member.handOver();
            case 7 -> logStalls = true;
            default -> {
                logStalls &= stormy && random.nextInt(40) > 0;
                member.leased |= random.nextInt(10) == 0;
                member.suspects &= stormy && random.nextInt(10) > 0;
            }
        }
    }

    private void commitOne() {
        if (!underWay.isEmpty() && !logStalls && (!stormy || random.nextInt(4) == 0)) {
            int index = random.nextInt(underWay.size());
            TopologyChange change =
                    (stormy && random.nextInt(5) == 0 ? underWay.get(index) : underWay.remove(index)).change;
            try {
                log.add(latest().after(RecordCodec.decode(
                        TopologyChange.class, RecordCodec.encode(TopologyChange.class, change))));
            } catch (ClusterException outOfDate) {
                // The proposer learns of it only by seeing the revision move on.
            }
        }
    }

    /** A machine may lose its files' end, as long as the shard has other copies and no other restart overlaps. */
    private void restart(Member old) {
        if (members.stream().anyMatch(Member::hasUnreportedLoss)) {
            return;
        }
        old.cutLink();
        old.dropReplicas();
        Member fresh = new Member(old.self.withIncarnation(random.nextLong()), old.data);
        boolean hasNothingUnderWay = underWay.stream().noneMatch(proposal -> proposal.by.equals(old.self.id()));
        boolean othersAreKnown = members.stream().allMatch(Member::isKnown);
        if (hasNothingUnderWay
                && othersAreKnown
                && !agreed().inSync().equals(Set.of(old.self.id()))
                && random.nextBoolean()) {
            fresh.data
                    .subList(random.nextInt(fresh.data.size() + 1), fresh.data.size())
                    .clear();
            fresh.lostData = true;
        }
        fresh.applied = random.nextInt(old.applied + 1);
        members.set(members.indexOf(old), fresh);
    }

    private Topology latest() {
        return log.get(log.size() - 1);
    }

    private static Node node(int index) {
        return new Node("n" + index, 0, "s" + index, new NodeEndpoint("host", index + 1, 0, 0, "", ""), false);
    }

    private record Proposal(String by, TopologyChange change) {}

    /** A replica's connection, with the acknowledgements that are on their way to the primary. */
    private static final class Link {
        final Member primary;
        final String identity;
        final Deque<Integer> travelling = new ArrayDeque<>();
        long acknowledged = -1;

        Link(Member primary, String identity) {
            this.primary = primary;
            this.identity = identity;
        }
    }

    /** One process. An offset is the number of writes that it has. */
    final class Member implements Replication, NodeHealth {
        final Node self;
        final List<Integer> data;

        private final RoleReconciler roles =
                new RoleReconciler(this, settings, this, this::propose, Runnable::run, () -> false);
        private final List<Link> downlinks = new ArrayList<>();
        private final Deque<Integer> held = new ArrayDeque<>();
        private Set<String> required = Set.of();
        private @Nullable ClusterView view;
        private @Nullable Link uplink;
        private int followedPort;
        private int applied;
        private boolean primary;
        private boolean leased = true;
        private boolean suspects;
        private boolean lostData;

        Member(Node self, List<Integer> data) {
            this.self = self;
            this.data = data;
        }

        boolean hasUnreportedLoss() {
            return lostData && !isKnown();
        }

        private boolean isKnown() {
            return latest().node(self.id()).incarnation() == self.incarnation();
        }

        private void review() {
            Topology topology = log.get(applied);
            Node me = topology.node(self.id());
            view = new ClusterView(topology, me, me.incarnation() == self.incarnation(), leased);
            if (!view.confirmed()) {
                propose(new MembershipChange.Restart(self.id(), self.incarnation()));
            }
            roles.review(view);
        }

        private void propose(TopologyChange change) {
            Proposal proposal = new Proposal(self.id(), change);
            if (!underWay.contains(proposal)) {
                underWay.add(proposal);
            }
        }

        /** As a stopping primary does, for a replica that has just answered, but without a pause first. */
        private void handOver() {
            for (Member replica : members) {
                if (view != null
                        && view.leads()
                        && view.inSyncReplicas().stream()
                                .anyMatch(node -> node.identity().equals(replica.self.identity()))) {
                    replica.propose(new LeadershipChange.Promote(
                            replica.self.id(), view.shard().id(), view.shard().revision(), false));
                }
            }
        }

        private void write() {
            if (primary) {
                data.add(++writes);
                held.add(data.size());
            }
        }

        private void release() {
            Map<String, Long> reached = InSyncSetTracker.acknowledgements(this);
            while (!held.isEmpty()
                    && required.stream().allMatch(identity -> reached.getOrDefault(identity, -1L) >= held.element())) {
                acknowledged.add(data.get(held.remove() - 1));
            }
        }

        private void copy() {
            if (uplink == null || !uplink.primary.downlinks.contains(uplink)) {
                uplink =
                        followedPort == 0 ? null : members.get(followedPort - 1).accept(this);
            } else {
                List<Integer> source = uplink.primary.data;
                data.addAll(source.subList(data.size(), Math.min(source.size(), data.size() + 20)));
                uplink.travelling.add(data.size());
            }
        }

        /** A full sync drops the replica's data first, as it does where memory is short. */
        private @Nullable Link accept(Member replica) {
            String identity = replica.self.identity();
            if (!primary || view == null || !view.hasReplica(identity)) {
                return null;
            }
            int size = replica.data.size();
            if (size > data.size()
                    || !data.subList(0, size).equals(replica.data)
                    || (stormy && random.nextInt(5) == 0)) {
                if (!roles.allowsFullSync(identity)) {
                    return null;
                }
                replica.data.clear();
            }
            downlinks.removeIf(old -> old.identity.equals(identity));
            downlinks.add(new Link(this, identity));
            return downlinks.get(downlinks.size() - 1);
        }

        private void hearAcknowledgement() {
            for (Link link : downlinks) {
                while (!link.travelling.isEmpty() && random.nextInt(5) > 0) {
                    link.acknowledged = link.travelling.remove();
                }
            }
        }

        /** The primary may go on believing in the link. */
        private void cutLink() {
            uplink = null;
        }

        private void dropReplicas() {
            downlinks.clear();
        }

        @Override
        public void follow(String host, int port) {
            detach();
            followedPort = port;
        }

        @Override
        public void detach() {
            cutLink();
            dropReplicas();
            held.clear();
            required = Set.of();
            primary = false;
            followedPort = 0;
        }

        @Override
        public void promote() {
            detach();
            primary = true;
        }

        @Override
        public void requireAcknowledgement(Set<String> identities, long timeoutMillis) {
            required = identities;
        }

        @Override
        public Status status() {
            return new Status(primary ? Role.PRIMARY : Role.CONNECTED, null, "", data.size());
        }

        @Override
        public List<Replica> replicas() {
            return downlinks.stream()
                    .map(link -> new Replica(
                            link.identity, new Address("", 0), link.acknowledged >= 0, link.acknowledged, false))
                    .toList();
        }

        @Override
        public boolean isLoaded() {
            return true;
        }

        @Override
        public Subscription pauseWrites() {
            throw new UnsupportedOperationException();
        }

        @Override
        public Subscription supervise(Supervisor supervisor) {
            throw new UnsupportedOperationException();
        }

        @Override
        public long now() {
            return now;
        }

        @Override
        public boolean isStalled() {
            return stormy && random.nextInt(20) == 0;
        }

        @Override
        public long lastServed(Node node) {
            return suspects ? NEVER : now;
        }

        @Override
        public long offsetOf(Node node) {
            return 0;
        }
    }
}
