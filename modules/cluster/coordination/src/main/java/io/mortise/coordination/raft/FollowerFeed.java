package io.mortise.coordination.raft;

import io.mortise.coordination.Decoder;
import io.mortise.coordination.Encoder;
import io.mortise.coordination.bus.Topic;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Sends committed entries from the leader to the members that do not vote, so that those need not run Raft. Ratis has a
 * listener role for this, with two faults. A listener that is down blocks every later change of the voters. A listener
 * that is made a voter cannot vote until the leader changes.
 *
 * <p>Only committed entries are sent, so even those from a deposed leader are correct. Each answer is the follower's
 * index.
 */
final class FollowerFeed {

    /** The leader and the voters, as the last batch reported them. */
    record LeaderStatus(String leader, long term, Set<String> voters, long received) {}

    private static final class Follower {
        CompletableFuture<Long> answer = CompletableFuture.completedFuture(Long.MAX_VALUE);
        long sent;
    }

    private final RaftMembership group;
    private final Duration interval;
    private final Map<String, Follower> followers = new HashMap<>();
    private volatile @Nullable LeaderStatus status;

    FollowerFeed(RaftMembership group, Duration interval) {
        this.group = group;
        this.interval = interval;
    }

    /**
     * Sends each follower the entries that it lacks, or a heartbeat if one is due. Only the sending thread calls this.
     */
    void send(RaftVoter voter) {
        Set<String> voters = voter.voters();
        Set<String> members = group.replicated().roster().keySet();
        followers.keySet().retainAll(members);
        for (String id : members) {
            if (!voters.contains(id)) {
                send(id, followers.computeIfAbsent(id, key -> newFollower()), voter.term(), voters);
            }
        }
    }

    private Follower newFollower() {
        Follower follower = new Follower();
        follower.sent = System.nanoTime() - interval.toNanos();
        return follower;
    }

    private void send(String id, Follower follower, long term, Set<String> voters) {
        if (!follower.answer.isDone()) {
            return;
        }
        ReplicatedState replicated = group.replicated();
        // A follower whose index is unknown gets an empty batch, and answers with its index.
        long known = follower.answer.exceptionally(failure -> Long.MAX_VALUE).join();
        if (known >= replicated.index() && System.nanoTime() - follower.sent < interval.toNanos()) {
            return;
        }
        List<ReplicatedState.Entry> entries = replicated.after(known);
        Encoder batch = new Encoder().number(term);
        batch.each(voters, batch::text).bytes(entries == null ? replicated.snapshot() : new byte[0]);
        batch.each(
                entries == null ? List.of() : entries,
                entry -> batch.number(entry.previous()).number(entry.index()).bytes(entry.proposal()));
        follower.sent = System.nanoTime();
        follower.answer = group.request(id, Topic.FEED, batch.toArray()).thenApply(it -> new Decoder(it).number());
        Future<?> unused = follower.answer.thenRun(group::wake);
    }

    byte[] receive(String leader, byte[] bytes) {
        ReplicatedState replicated = group.replicated();
        Decoder batch = new Decoder(bytes);
        LeaderStatus fresh =
                new LeaderStatus(leader, batch.number(), Set.copyOf(batch.each(batch::text)), System.nanoTime());
        LeaderStatus last = status;
        if (last == null || fresh.term() >= last.term()) {
            status = fresh;
        }
        byte[] snapshot = batch.bytes();
        if (snapshot.length > 0) {
            replicated.restore(snapshot);
        }
        for (ReplicatedState.Entry entry :
                batch.each(() -> new ReplicatedState.Entry(batch.number(), batch.number(), batch.bytes()))) {
            if (entry.previous() <= replicated.index()) {
                replicated.apply(entry.index(), entry.proposal());
            }
        }
        return new Encoder().number(replicated.index()).toArray();
    }

    @Nullable
    LeaderStatus lastStatus() {
        return status;
    }

    /** The last status, or null if the leader has been silent for too long. */
    @Nullable
    LeaderStatus freshStatus() {
        LeaderStatus last = status;
        return last != null && System.nanoTime() - last.received() < interval.toNanos() * 4 ? last : null;
    }
}
