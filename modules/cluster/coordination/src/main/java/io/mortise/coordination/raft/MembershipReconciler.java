package io.mortise.coordination.raft;

import io.mortise.coordination.Address;
import io.mortise.coordination.Member;
import io.mortise.coordination.Peer;
import io.mortise.coordination.VoterCheck;
import io.mortise.coordination.VoterPlacement;
import io.mortise.coordination.bus.Bus;
import io.mortise.coordination.bus.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs on the leader, and maintains the membership: who is in the group, at which address, and who votes. Its methods
 * block, and a later leader can safely repeat each of them. Only one change of the voters runs at a time.
 */
final class MembershipReconciler {

    private static final Logger LOG = LoggerFactory.getLogger(MembershipReconciler.class);

    /** A voter that is silent for this many election timeouts is replaced by a follower. */
    private static final int ABSENCE_TIMEOUTS = 8;

    /** A voter must have answered within this time to be counted on. */
    private static final Duration PRESENCE = Duration.ofSeconds(2);

    /** A follower that could not be made a voter is passed over for this long. */
    private static final Duration PASS_OVER = Duration.ofSeconds(10);

    private final RaftMembership group;
    private final Duration absence;
    private final VoterPlacement placement;
    private final MemberSurvey survey;
    private final Map<String, Long> failedToSeat = new HashMap<>();
    private volatile boolean changing;

    MembershipReconciler(RaftMembership group, Member.Options options) {
        this.group = group;
        absence = options.electionTimeout().multipliedBy(ABSENCE_TIMEOUTS);
        placement = options.placement();
        survey = new MemberSurvey(group);
    }

    void admit(Peer joiner) throws IOException {
        String id = joiner.id();
        if (id.equals(group.self())) {
            return;
        }
        byte[] member = ReplicatedState.member(id, joiner.address());
        if (joiner.group() == null) {
            // It may be a voter that was reset, and has forgotten how it voted.
            removeVoter(id, "it has been reset");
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
        removeVoter(id, "it leaves the group");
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
        voter.handOver(successor, "this member leaves the group");
    }

    /** Returns once the group has committed that the member does not vote. */
    synchronized void removeVoter(String id, String reason) throws IOException {
        RaftVoter voter = group.requireLeader();
        Set<String> voters = new HashSet<>(voter.voters());
        if (voters.remove(id)) {
            change(voter, voters, id + " loses its vote, because " + reason);
        }
    }

    /** Ratis makes sure that a new voter answers, but not that those who remain do. */
    private void change(RaftVoter voter, Set<String> next, String reason) throws IOException {
        changing = true;
        try {
            voter.setVoters(next.containsAll(voter.voters()) ? next : withMajorityPresent(voter, next));
        } finally {
            changing = false;
        }
        LOG.info("The voters are now {}: {}", voter.voters(), reason);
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
    void review() throws IOException {
        Set<String> answered = survey.run();
        synchronized (this) {
            RaftVoter voter = group.requireLeader();
            for (Map.Entry<String, Address> member : group.members().entrySet()) {
                if (!member.getValue().equals(group.replicated().roster().get(member.getKey()))) {
                    record(ReplicatedState.Action.MOVE, ReplicatedState.member(member.getKey(), member.getValue()));
                }
            }
            boolean changed = true;
            while (changed) {
                changed = step(voter, answered);
            }
        }
    }

    /** Makes one change of the voters, if any is due, and returns whether another may follow. */
    private boolean step(RaftVoter voter, Set<String> answered) throws IOException {
        Set<String> voters = voter.voters();
        failedToSeat.values().removeIf(time -> System.nanoTime() - time > PASS_OVER.toNanos());
        Set<String> inRaft = voter.answeredWithin(absence);
        VoterSelection selection = select(
                voters,
                id -> voters.contains(id)
                        ? inRaft.contains(id)
                        : answered.contains(id) && !failedToSeat.containsKey(id));
        Set<String> next = selection.next();
        if (!next.contains(group.self())
                || (next.equals(voters) && !survey.of(group.self()).isFit())) {
            Optional<String> successor = next.stream()
                    .filter(id -> answered.contains(id)
                            && selection.present().contains(id)
                            && survey.of(id).inRaft())
                    .findAny();
            if (successor.isPresent()) {
                voter.handOver(successor.get(), whyNoVote(group.self(), selection));
            }
            return false;
        }
        for (String id : next) {
            if (!voters.contains(id)) {
                seat(voter, id, next);
            }
        }
        for (String id : voters) {
            if (!next.contains(id)) {
                change(voter, next, id + " loses its vote, because " + whyNoVote(id, selection));
            }
        }
        return !next.equals(voters);
    }

    private void seat(RaftVoter voter, String id, Set<String> next) throws IOException {
        try {
            change(voter, next, id + " gets a vote");
        } catch (IOException e) {
            if (voter.leads()) {
                LOG.warn("Cannot make {} a voter: {}", id, e.getMessage());
                failedToSeat.put(id, System.nanoTime());
            }
            throw e;
        }
    }

    private String whyNoVote(String id, VoterSelection selection) {
        if (!survey.of(id).isFit()) {
            return survey.of(id).unfitness();
        }
        return selection.present().contains(id) ? "another member is better placed to vote" : "it does not answer";
    }

    /** Asks every member now, and says whether the voters are as good as they can be. */
    VoterCheck check() throws IOException {
        RaftVoter voter = group.requireLeader();
        Set<String> answered = survey.run();
        Set<String> voters = voter.voters();
        VoterSelection selection = select(voters, answered::contains);
        List<String> presentVoters =
                voters.stream().filter(selection.present()::contains).toList();
        String obstacle = "";
        if (2 * presentVoters.size() <= voters.size()) {
            obstacle = "most of the voters cannot be reached";
        } else if (changing || !selection.best().equals(voters)) {
            obstacle = "the voters are being changed";
        } else if (!presentVoters.stream().allMatch(id -> survey.of(id).inRaft())) {
            obstacle = "a voter has yet to catch up";
        }
        return new VoterCheck(selection.present(), obstacle);
    }

    private VoterSelection select(Set<String> voters, Predicate<String> answers) {
        Map<String, VoterSelection.Location> locations = new HashMap<>();
        Set<String> present = new HashSet<>();
        group.members().forEach((id, address) -> {
            locations.put(id, new VoterSelection.Location(survey.of(id).zone(), address.host()));
            if (answers.test(id) && survey.of(id).isFit()) {
                present.add(id);
            }
        });
        return new VoterSelection(group.self(), voters, locations, present, placement.preferredVoters());
    }

    private void record(ReplicatedState.Action action, byte[] member) throws IOException {
        Bus.await(group.propose(action, member));
    }
}
