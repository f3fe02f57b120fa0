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
 * This member's proposals that have not been applied here yet. Each is sent to the leader, and sent again whenever that
 * fails or the leader changes. The replicated state recognizes a repeat by the proposal's id.
 */
final class PendingProposals {

    static final int MAX_BYTES = 1 << 20;

    private static final long TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(10);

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

    private final RaftMembership group;
    private final Map<String, Pending> pending = new ConcurrentHashMap<>();

    PendingProposals(RaftMembership group) {
        this.group = group;
    }

    CompletableFuture<byte[]> add(ReplicatedState.Action action, byte[] body) {
        if (body.length > MAX_BYTES) {
            return CompletableFuture.failedFuture(new IOException("A command may have at most 1 MB"));
        }
        String proposalId = UUID.randomUUID().toString();
        Pending proposal = new Pending(ReplicatedState.proposal(proposalId, action, body));
        pending.put(proposalId, proposal);
        group.wake();
        return proposal.answer;
    }

    /**
     * Completes those that are done or overdue, and sends the others if need be. Only the group's own thread calls it.
     *
     * @param retry whether to repeat the attempts that failed, which must not be done in a tight loop
     */
    void advance(boolean retry) {
        String leader = group.leader();
        pending.forEach((proposalId, proposal) -> {
            byte[] answer = group.replicated().answerTo(proposalId);
            if (answer != null) {
                pending.remove(proposalId);
                proposal.answer.complete(answer);
            } else if (System.nanoTime() - proposal.since > TIMEOUT_NANOS) {
                pending.remove(proposalId);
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
