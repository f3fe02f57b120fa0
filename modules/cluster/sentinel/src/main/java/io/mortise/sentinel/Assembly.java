package io.mortise.sentinel;

import java.util.concurrent.Executor;
import io.mortise.coordination.Address;
import io.mortise.coordination.Member;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets the sentinels into one Raft group. Groups cannot merge, so one is founded with care: by the lowest id, when a
 * quorum, and most of the sentinels ever known, have been in view for two hello periods and none is in a group. Whoever
 * comes later is admitted by a member.
 */
final class Assembly  {

    private static final Logger LOG = LoggerFactory.getLogger(Assembly.class);

    private static final long SETTLING_MILLIS = 2 * Hello.PERIOD_MILLIS;
    private static final long RETRY_MILLIS = 1_000;

    private final LocalSentinel self;
    private final Watches watches;
    private final Colleagues colleagues;
    private final SentinelGroup ownGroup;
    private final LoopSignals loop;
    private final Executor threads;
    private final Member member;
    private CompletableFuture<?> change = CompletableFuture.completedFuture(null);
    private long changeBegan = Clock.NEVER;
    private long fitSince = Clock.NEVER;
    private long admissionDue = Clock.NEVER;

    Assembly(LocalSentinel self, Watches watches, Colleagues colleagues, SentinelGroup ownGroup, LoopSignals loop, Executor threads) {
        this.self = self;
        this.watches = watches;
        this.colleagues = colleagues;
        this.ownGroup = ownGroup;
        this.loop = loop;
        this.threads = threads;
        this.member = ownGroup.member();
    }

    /** One turn of the sentinel's loop. */
    void advance() {
        List<Colleague> present = colleagues.all().stream()
                .filter(it -> it.isPresent() && !it.names.isEmpty())
                .toList();
        warnOfSplit();
        if (!change.isDone() || (change.isCompletedExceptionally() && Clock.since(changeBegan) < RETRY_MILLIS)) {
            return;
        }
        if (member.group() == null) {
            considerFounding(present);
        } else if (!ownGroup.dismissed.isEmpty() && member.leader() != null) {
            String id = ownGroup.dismissed.remove();
            begin("remove the sentinel " + id, member.remove(id));
        } else {
            admitOneOf(present);
        }
    }

    private void considerFounding(List<Colleague> present) {
        boolean fit = present.stream().allMatch(it -> it.group == null && it.id.compareTo(self.id) > 0)
                && colleagues.unheard().stream()
                        .allMatch(it -> it.group().isEmpty())
                && watches.values().stream().anyMatch(this::hasEnoughInView);
        if (!fit) {
            fitSince = Clock.NEVER;
        } else if (fitSince == Clock.NEVER) {
            fitSince = Clock.now();
        } else if (Clock.since(Math.max(fitSince, loop.awakeSince())) > SETTLING_MILLIS) {
            begin("found a group", CompletableFuture.runAsync(this::found, threads));
        }
    }

    private boolean hasEnoughInView(Watch watch) {
        List<Colleague> known = colleagues.of(watch);
        long inView = 1 + known.stream().filter(Colleague::isPresent).count();
        boolean couldHearOthers = !known.isEmpty() || watch.hearsItself;
        boolean enough = inView >= watch.policy.quorum() || watch.failover.isInProgress();
        long strangers = colleagues.unheard().stream()
                .filter(it -> !colleagues.knows(it.id()))
                .count();
        return couldHearOthers && enough && 2 * inView > 1 + known.size() + strangers;
    }

    private void found() {
        try {
            member.found();
            LOG.info("Founded the sentinels' group {}", member.group());
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** Members wait by the order of their ids, so that usually only one sees to a newcomer. */
    private void admitOneOf(List<Colleague> present) {
        Set<String> members = member.members().keySet();
        Colleague newcomer = present.stream()
                .filter(it -> it.lastHeard > changeBegan)
                .filter(it -> it.group == null || (isInOwnGroup(it) && !members.contains(it.id)))
                .findFirst()
                .orElse(null);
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
            begin("admit the sentinel at " + newcomer.address, member.admit(Options.busOf(newcomer.address)));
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

    private boolean isInOwnGroup(Colleague colleague) {
        return colleague.group != null && colleague.group.equals(member.group());
    }

    /** The sentinels of other groups, whether they are heard on the bus or only say hello. */
    private List<Address> rivals() {
        String own = member.group();
        Predicate<@Nullable String> other =
                group -> own != null && group != null && !group.isEmpty() && !group.equals(own);
        return Stream.concat(
                        colleagues.all().stream()
                                .filter(it -> it.isPresent() && !it.names.isEmpty() && other.test(it.group))
                                .map(it -> it.address),
                        colleagues.unheard().stream()
                                .filter(it -> other.test(it.group()))
                                .map(Hello::address))
                .toList();
    }

    private void warnOfSplit() {
        List<Address> others = rivals();
        if (!others.isEmpty() && !ownGroup.split) {
            LOG.warn(
                    "The sentinels at {} have formed another group, so neither group will fail over. Stop those of one"
                            + " group, delete the .state folder beside each one's config file, and start them again",
                    others);
        }
        ownGroup.split = !others.isEmpty();
    }

}
