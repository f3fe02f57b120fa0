package io.mortise.coordination.raft;

import io.mortise.coordination.bus.Topic;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * This member's proposals that its ledger has yet to show. Each is sent to the leader, and again whenever that fails or
 * the leader changes: the ledger knows a repeat by its ticket.
 */
final class Proposals {

    static final int MOST_BYTES = 1 << 20;

    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final class Pending {
        final byte[] proposal;
        final long since = System.nanoTime();
        final CompletableFuture<byte[]> answer = new CompletableFuture<>();
        CompletableFuture<?> attempt = CompletableFuture.completedFuture(null);

        @Nullable
        String sentTo;

        Pending(byte[] proposal) {
            this.proposal = proposal;
        }
    }

    private final Group group;
    private final Map<String, Pending> pending = new ConcurrentHashMap<>();

    Proposals(Group group) {
        this.group = group;
    }

    CompletableFuture<byte[]> add(Ledger.Action action, byte[] body) {
        if (body.length > MOST_BYTES) {
            return CompletableFuture.failedFuture(new IOException("A command may have at most 1 MB"));
        }
        String ticket = UUID.randomUUID().toString();
        Pending proposal = new Pending(Ledger.proposal(ticket, action, body));
        pending.put(ticket, proposal);
        group.nudge();
        return proposal.answer;
    }

    /**
     * Completes those that are done or overdue, and sends the others if need be. Only the group's own thread calls it.
     *
     * @param retry whether to repeat the attempts that failed, which must not be done in a tight loop
     */
    void advance(boolean retry) {
        String leader = group.leader();
        pending.forEach((ticket, proposal) -> {
            byte[] answer = group.ledger().answerTo(ticket);
            if (answer != null) {
                pending.remove(ticket);
                proposal.answer.complete(answer);
            } else if (System.nanoTime() - proposal.since > PATIENCE_NANOS) {
                pending.remove(ticket);
                proposal.answer.completeExceptionally(new IOException("Most of the voters cannot be reached"));
            } else if (leader != null
                    && (!leader.equals(proposal.sentTo) || (retry && proposal.attempt.isCompletedExceptionally()))) {
                proposal.sentTo = leader;
                proposal.attempt = group.request(leader, Topic.PROPOSE, proposal.proposal);
            }
        });
    }

    void abandon() {
        pending.values()
                .forEach(it -> it.answer.completeExceptionally(new IOException("This member has left or stopped")));
        pending.clear();
    }
}
