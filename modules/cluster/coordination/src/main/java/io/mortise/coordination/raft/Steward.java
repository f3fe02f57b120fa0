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
 * The leader's care of the membership: who is in the group, where, and who votes. Its methods wait, and each can be
 * repeated by a later leader. Changes of the voters take turns.
 */
final class Steward {

    private static final Logger LOG = LoggerFactory.getLogger(Steward.class);

    /** A voter that is silent for this many election timeouts gives way to a follower. */
    private static final int ABSENCE_TIMEOUTS = 16;

    /** A follower must have answered within this time to be made a voter, and a voter to be counted on. */
    private static final Duration PRESENCE = Duration.ofSeconds(2);

    private final Group group;
    private final Duration absence;
    private long term;
    private long leadingSince;

    Steward(Group group, Duration electionTimeout) {
        absence = electionTimeout.multipliedBy(ABSENCE_TIMEOUTS);
        this.group = group;
    }

    void admit(Peer joiner) throws IOException {
        String id = joiner.id();
        if (id.equals(group.self())) {
            return;
        }
        byte[] member = Ledger.member(id, joiner.address());
        if (joiner.group() == null) {
            // It may be a voter that was reset, and has forgotten how it voted.
            unseat(id);
        }
        record(Ledger.Action.JOIN, member);
        group.directory().locate(id, joiner.address());
        byte[] answer = Bus.await(group.request(id, Topic.INVITE, group.ledger().snapshot()));
        if (answer.length > 0) {
            record(Ledger.Action.LEAVE, member);
            throw new IOException(joiner.address() + " has joined another group");
        }
        review();
    }

    synchronized void remove(String id) throws IOException {
        Seat seat = group.leadingSeat();
        if (id.equals(group.self())) {
            handOver(seat);
            throw new IOException("The leader has changed");
        }
        unseat(id);
        Address address = group.ledger().roster().get(id);
        if (address != null) {
            record(Ledger.Action.LEAVE, Ledger.member(id, address));
        }
        review();
    }

    private void handOver(Seat seat) throws IOException {
        Set<String> voters = new HashSet<>(seat.voters());
        String successor = group.members().keySet().stream()
                .filter(id -> !id.equals(group.self()) && group.directory().heardWithin(id, PRESENCE))
                .min((one, other) -> Boolean.compare(voters.contains(other), voters.contains(one)))
                .orElseThrow(() -> new IOException("No other member can be reached"));
        voters.add(successor);
        seat.setVoters(voters);
        seat.handOver(successor);
    }

    private synchronized void unseat(String id) throws IOException {
        Seat seat = group.leadingSeat();
        Set<String> voters = new HashSet<>(seat.voters());
        if (voters.remove(id)) {
            change(seat, voters);
        }
    }

    /** Ratis makes sure that a new voter answers, but not that those who remain do. */
    private static void change(Seat seat, Set<String> next) throws IOException {
        seat.setVoters(next.containsAll(seat.voters()) ? next : withMajorityPresent(seat, next));
        LOG.info("The voters are now {}", seat.voters());
    }

    /** The voters, less as many silent ones as it takes for most to be answering from now on. */
    private static Set<String> withMajorityPresent(Seat seat, Set<String> voters) throws IOException {
        long start = System.nanoTime();
        Set<String> present;
        Duration waited;
        do {
            Group.pause();
            waited = Duration.ofNanos(System.nanoTime() - start);
            present = seat.answeredWithin(waited);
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

    /** Brings the roster's addresses up to date, and the voters to the best choice. */
    synchronized void review() throws IOException {
        Seat seat = group.leadingSeat();
        if (seat.term() != term) {
            term = seat.term();
            leadingSince = System.nanoTime();
        }
        for (Map.Entry<String, Address> member : group.members().entrySet()) {
            if (!member.getValue().equals(group.ledger().roster().get(member.getKey()))) {
                record(Ledger.Action.MOVE, Ledger.member(member.getKey(), member.getValue()));
            }
        }
        for (Set<String> next = choose(seat); !next.equals(seat.voters()); next = choose(seat)) {
            change(seat, next);
        }
    }

    private Set<String> choose(Seat seat) {
        Set<String> voters = seat.voters();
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
        return new Seating(group.self(), voters, hosts, live).next();
    }

    private void record(Ledger.Action action, byte[] member) throws IOException {
        Bus.await(group.propose(action, member));
    }
}
