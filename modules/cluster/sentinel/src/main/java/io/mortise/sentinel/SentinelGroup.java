package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.CompletableFuture;
import java.util.Deque;
import io.mortise.coordination.Member;
import org.jspecify.annotations.Nullable;
/**
 * This sentinel's place in the Raft group: it proposes decisions, and checks that the decisions it acts on are current.
 */
final class SentinelGroup implements AutoCloseable {
    /** The members that {@link Assembly} is to remove from the group. */
    final Deque<String> dismissed = new ArrayDeque<>();

    /** Whether sentinels of another group are in view. {@link Assembly} keeps it up to date. */
    boolean split;

    private final AtomicLong caughtUp = new AtomicLong(Clock.NEVER);
    private CompletableFuture<?> catchingUp = CompletableFuture.completedFuture(null);

    private final Member member;
    private final Decisions decisions;
    private final LoopSignals loop;

    SentinelGroup(Member member, Decisions decisions, LoopSignals loop) {
        this.member = member;
        this.decisions = decisions;
        this.loop = loop;
    }

    /** Why this sentinel cannot have a failover agreed now, or null if it may. */
    @Nullable
    String obstacle() {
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

    void dismiss(String id) {
        if (member.members().containsKey(id)) {
            dismissed.add(id);
        }
    }

    CompletableFuture<?> propose(byte[] command) {
        return renewing(member.propose(command));
    }

    /**
     * Whether a decision is known to have been the latest a moment ago. Every order to a server needs that, or a sentinel
     * that has missed a failover could demote the new primary. If it is not known, the group is asked.
     */
    boolean confirms(Watch watch, Decision decision) {
        if (Clock.since(caughtUp.get()) < Colleague.SILENCE_MILLIS) {
            return decision.equals(decisions.about(watch.name));
        }
        if (catchingUp.isDone() && member.leader() != null) {
            catchingUp = renewing(member.catchUp());
        }
        return false;
    }

    /** When a proposal has been applied here, so has all that was agreed before it was made. */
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
