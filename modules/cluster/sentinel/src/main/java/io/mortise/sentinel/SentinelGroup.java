package io.mortise.sentinel;

import io.mortise.coordination.Address;
import io.mortise.coordination.Member;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * This sentinel's place in the Raft group: it proposes decisions, and checks that the decisions it acts on are current.
 */
final class SentinelGroup implements AutoCloseable {
    /** The members that {@link RaftBootstrap} is to remove from the group. */
    final Deque<String> toRemove = new ArrayDeque<>();

    /** Whether sentinels of another group are in view. {@link RaftBootstrap} keeps it up to date. */
    boolean split;

    private final AtomicLong caughtUp = new AtomicLong(Clock.NEVER);
    private CompletableFuture<?> catchingUp = CompletableFuture.completedFuture(null);

    private final Member member;
    private final FailoverDecisions decisions;
    private final LoopSignals loop;

    SentinelGroup(Member member, FailoverDecisions decisions, LoopSignals loop) {
        this.member = member;
        this.decisions = decisions;
        this.loop = loop;
    }

    /** Why this sentinel cannot start a failover now, or null if it can. */
    @Nullable
    String failoverBlocker() {
        if (member.group() == null) {
            return "this sentinel is in no group yet";
        }
        if (split) {
            return "the sentinels have formed two groups";
        }
        return null;
    }

    /** Whether most of the voters agree on a leader, as far as this sentinel knows. */
    boolean hasLeader() {
        return member.leader() != null;
    }

    Member member() {
        return member;
    }

    void scheduleRemoval(String id) {
        if (member.members().containsKey(id)) {
            toRemove.add(id);
        }
    }

    CompletableFuture<?> propose(byte[] command) {
        return renewing(member.propose(command));
    }

    /**
     * Whether the decision was the latest one a moment ago. This is checked before every {@code SLAVEOF}, or a sentinel
     * that has missed a failover could demote the new primary. If the answer is unknown, this method returns false and
     * starts to catch up with the group.
     */
    boolean isCurrent(MonitoredPrimary monitored, FailoverDecision decision) {
        if (Clock.since(caughtUp.get()) < PeerSentinel.SILENCE_MILLIS) {
            return decision.equals(decisions.about(monitored.name));
        }
        if (catchingUp.isDone() && member.leader() != null) {
            catchingUp = renewing(member.catchUp());
        }
        return false;
    }

    /**
     * Records that this sentinel has caught up: when a proposal is applied here, so is everything committed before it.
     */
    private CompletableFuture<?> renewing(CompletableFuture<?> proposal) {
        long made = Clock.now();
        return proposal.thenRun(() -> {
            caughtUp.accumulateAndGet(made, Math::max);
            loop.wake();
        });
    }

    void tell(Address address, byte[] message) {
        member.tell(address, message);
    }

    @Override
    public void close() {
        member.close();
    }
}
