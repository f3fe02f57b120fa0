package io.mortise.sentinel;

import io.mortise.coordination.Address;
import io.mortise.coordination.Member;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the sentinels into one Raft group. Groups cannot merge, so only the sentinel with the lowest id founds one. It
 * does so when a quorum, and a majority of all sentinels ever known, have been in view for two hello periods, and none
 * of them is in a group. A member of the group admits each sentinel that comes later.
 */
final class RaftBootstrap {

    private static final Logger LOG = LoggerFactory.getLogger(RaftBootstrap.class);

    private static final long SETTLING_MILLIS = 2 * Hello.PERIOD_MILLIS;
    private static final long RETRY_MILLIS = 1_000;

    private final LocalSentinel self;
    private final MonitoredPrimaries primaries;
    private final PeerSentinels peers;
    private final SentinelGroup ownGroup;
    private final LoopSignals loop;
    private final Executor threads;
    private final Member member;
    private CompletableFuture<?> change = CompletableFuture.completedFuture(null);
    private long changeBegan = Clock.NEVER;
    private long mayFoundSince = Clock.NEVER;
    private long admissionDue = Clock.NEVER;

    RaftBootstrap(
            LocalSentinel self,
            MonitoredPrimaries primaries,
            PeerSentinels peers,
            SentinelGroup ownGroup,
            LoopSignals loop,
            Executor threads) {
        this.self = self;
        this.primaries = primaries;
        this.peers = peers;
        this.ownGroup = ownGroup;
        this.loop = loop;
        this.threads = threads;
        this.member = ownGroup.member();
    }

    /** One turn of the sentinel's loop. */
    void advance() {
        List<PeerSentinel> present = peers.all().stream()
                .filter(it -> it.isPresent() && !it.names.isEmpty())
                .toList();
        warnOfSplit();
        if (!change.isDone() || (change.isCompletedExceptionally() && Clock.since(changeBegan) < RETRY_MILLIS)) {
            return;
        }
        if (member.group() == null) {
            considerFounding(present);
        } else if (!ownGroup.toRemove.isEmpty() && member.leader() != null && newcomerAmong(present) == null) {
            String id = ownGroup.toRemove.remove();
            begin("remove the sentinel " + id, member.remove(id));
        } else {
            admitOneOf(present);
        }
    }

    private void considerFounding(List<PeerSentinel> present) {
        boolean mayFound = present.stream().allMatch(it -> it.group == null && it.id.compareTo(self.id) > 0)
                && peers.unconfirmedHellos().stream().allMatch(it -> it.group().isEmpty())
                && primaries.values().stream().anyMatch(this::hasEnoughInView);
        if (!mayFound) {
            mayFoundSince = Clock.NEVER;
        } else if (mayFoundSince == Clock.NEVER) {
            mayFoundSince = Clock.now();
        } else if (Clock.since(Math.max(mayFoundSince, loop.awakeSince())) > SETTLING_MILLIS) {
            begin("found a group", CompletableFuture.runAsync(this::found, threads));
        }
    }

    private boolean hasEnoughInView(MonitoredPrimary monitored) {
        List<PeerSentinel> known = peers.of(monitored);
        long inView = 1 + known.stream().filter(PeerSentinel::isPresent).count();
        boolean couldHearOthers = !known.isEmpty() || monitored.receivedOwnHello;
        boolean enough = inView >= monitored.policy.quorum() || monitored.failover.isInProgress();
        long unknown = peers.unconfirmedHellos().stream()
                .filter(it -> !peers.knows(it.id()))
                .count();
        return couldHearOthers && enough && 2 * inView > 1 + known.size() + unknown;
    }

    private void found() {
        try {
            member.found();
            LOG.info("Founded the sentinels' group {}", member.group());
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** A newcomer is admitted before the sentinel that it replaces is removed, so that the voters do not shrink to one. */
    private @Nullable PeerSentinel newcomerAmong(List<PeerSentinel> present) {
        Set<String> members = member.members().keySet();
        return present.stream()
                .filter(it -> it.lastHeard > changeBegan)
                .filter(it -> it.group == null || (isInOwnGroup(it) && !members.contains(it.id)))
                .findFirst()
                .orElse(null);
    }

    /** Members wait longer the higher their id is, so that usually only one of them admits a new sentinel. */
    private void admitOneOf(List<PeerSentinel> present) {
        PeerSentinel newcomer = newcomerAmong(present);
        if (newcomer == null || member.leader() == null) {
            admissionDue = Clock.NEVER;
            return;
        }
        if (admissionDue == Clock.NEVER) {
            long rank = present.stream()
                    .filter(it -> isInOwnGroup(it) && it.id.compareTo(self.id) < 0)
                    .count();
            admissionDue = Clock.now() + rank * 5 * RETRY_MILLIS;
        }
        if (Clock.now() >= admissionDue) {
            admissionDue = Clock.NEVER;
            begin("admit the sentinel at " + newcomer.address, member.admit(SentinelOptions.busOf(newcomer.address)));
        }
    }

    private void begin(String what, CompletableFuture<?> work) {
        changeBegan = Clock.now();
        change = work.whenComplete((result, failure) -> {
            if (failure != null) {
                LOG.warn(
                        "Cannot {}: {}",
                        what,
                        (failure.getCause() == null ? failure : failure.getCause()).getMessage());
            }
        });
    }

    private boolean isInOwnGroup(PeerSentinel peer) {
        return peer.group != null && peer.group.equals(member.group());
    }

    /** The sentinels of other groups, known from the bus or only from their hellos. */
    private List<Address> sentinelsOfOtherGroups() {
        String own = member.group();
        Predicate<@Nullable String> other =
                group -> own != null && group != null && !group.isEmpty() && !group.equals(own);
        return Stream.concat(
                        peers.all().stream()
                                .filter(it -> it.isPresent() && !it.names.isEmpty() && other.test(it.group))
                                .map(it -> it.address),
                        peers.unconfirmedHellos().stream()
                                .filter(it -> other.test(it.group()))
                                .map(Hello::address))
                .toList();
    }

    private void warnOfSplit() {
        List<Address> others = sentinelsOfOtherGroups();
        if (!others.isEmpty() && !ownGroup.split) {
            LOG.warn(
                    "The sentinels at {} have formed another group, so neither group will fail over. Stop those of one"
                            + " group, delete the .state folder beside each one's config file, and start them again",
                    others);
        }
        ownGroup.split = !others.isEmpty();
    }
}
