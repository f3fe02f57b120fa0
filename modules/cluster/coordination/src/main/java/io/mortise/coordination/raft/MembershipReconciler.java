package io.mortise.coordination.raft;

import io.mortise.coordination.Address;
import io.mortise.coordination.Peer;
import io.mortise.coordination.bus.Bus;
import io.mortise.coordination.bus.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs on the leader, and maintains the membership: who is in the group, at which address, and who votes. Its methods
 * block, and a later leader can safely repeat each of them. Only one change of the voters runs at a time.
 */
final class MembershipReconciler {

    private static final Logger LOG = LoggerFactory.getLogger(MembershipReconciler.class);

    /** A voter that is silent for this many election timeouts is replaced by a follower. */
    private static final int ABSENCE_TIMEOUTS = 16;

    /** A follower must have answered within this time to be made a voter, and a voter to be counted on. */
    private static final Duration PRESENCE = Duration.ofSeconds(2);

    private final RaftMembership group;
    private final Duration absence;
    private long term;
    private long leadingSince;

    MembershipReconciler(RaftMembership group, Duration electionTimeout) {
        absence = electionTimeout.multipliedBy(ABSENCE_TIMEOUTS);
        this.group = group;
    }

    void admit(Peer joiner) throws IOException {
        String id = joiner.id();
        if (id.equals(group.self())) {
            return;
        }
        byte[] member = ReplicatedState.member(id, joiner.address());
        if (joiner.group() == null) {
            // It may be a voter that was reset, and has forgotten how it voted.
            removeVoter(id);
        }
        record(ReplicatedState.Action.JOIN, member);
        group.directory().locate(id, joiner.address());
        byte[] answer =
                Bus.await(group.request(id, Topic.INVITE, group.replicated().snapshot()));
        if (answer.length > 0) {
            record(ReplicatedState.Action.LEAVE, member);
            throw new IOException(joiner.address() + " has joined another group");
        }
        review();
    }

    synchronized void remove(String id) throws IOException {
        RaftVoter voter = group.requireLeader();
        if (id.equals(group.self())) {
            handOver(voter);
            throw new IOException("The leader has changed");
        }
        removeVoter(id);
        Address address = group.replicated().roster().get(id);
        if (address != null) {
            record(ReplicatedState.Action.LEAVE, ReplicatedState.member(id, address));
        }
        review();
    }

    private void handOver(RaftVoter voter) throws IOException {
        Set<String> voters = new HashSet<>(voter.voters());
        String successor = group.members().keySet().stream()
                .filter(id -> !id.equals(group.self()) && group.directory().heardWithin(id, PRESENCE))
                .min((one, other) -> Boolean.compare(voters.contains(other), voters.contains(one)))
                .orElseThrow(() -> new IOException("No other member can be reached"));
        voters.add(successor);
        voter.setVoters(voters);
        voter.handOver(successor);
    }

    private synchronized void removeVoter(String id) throws IOException {
        RaftVoter voter = group.requireLeader();
        Set<String> voters = new HashSet<>(voter.voters());
        if (voters.remove(id)) {
            change(voter, voters);
        }
    }

    /** Ratis makes sure that a new voter answers, but not that those who remain do. */
    private static void change(RaftVoter voter, Set<String> next) throws IOException {
        voter.setVoters(next.containsAll(voter.voters()) ? next : withMajorityPresent(voter, next));
        LOG.info("The voters are now {}", voter.voters());
    }

    /** The voters, without as many silent ones as must go for a majority of the rest to be responsive. */
    private static Set<String> withMajorityPresent(RaftVoter voter, Set<String> voters) throws IOException {
        long start = System.nanoTime();
        Set<String> present;
        Duration waited;
        do {
            RaftMembership.pause();
            waited = Duration.ofNanos(System.nanoTime() - start);
            present = voter.answeredWithin(waited);
            present.retainAll(voters);
        } while (2 * present.size() <= voters.size() && waited.compareTo(PRESENCE) < 0);
        Set<String> kept = new HashSet<>(present);
        for (String id : voters) {
            if (kept.size() + 1 < 2 * present.size()) {
                kept.add(id);
            }
        }
        return kept;
    }

    /** Updates the addresses in the roster, and changes the voters until they are the best choice. */
    synchronized void review() throws IOException {
        RaftVoter voter = group.requireLeader();
        if (voter.term() != term) {
            term = voter.term();
            leadingSince = System.nanoTime();
        }
        for (Map.Entry<String, Address> member : group.members().entrySet()) {
            if (!member.getValue().equals(group.replicated().roster().get(member.getKey()))) {
                record(ReplicatedState.Action.MOVE, ReplicatedState.member(member.getKey(), member.getValue()));
            }
        }
        for (Set<String> next = choose(voter); !next.equals(voter.voters()); next = choose(voter)) {
            change(voter, next);
        }
    }

    private Set<String> choose(RaftVoter voter) {
        Set<String> voters = voter.voters();
        boolean settled = System.nanoTime() - leadingSince > absence.toNanos();
        Map<String, String> hosts = new HashMap<>();
        Set<String> live = new HashSet<>(Set.of(group.self()));
        group.members().forEach((id, address) -> {
            hosts.put(id, address.host());
            boolean votes = voters.contains(id);
            if ((votes && !settled) || group.directory().heardWithin(id, votes ? absence : PRESENCE)) {
                live.add(id);
            }
        });
        return new VoterSelection(group.self(), voters, hosts, live).next();
    }

    private void record(ReplicatedState.Action action, byte[] member) throws IOException {
        Bus.await(group.propose(action, member));
    }
}
