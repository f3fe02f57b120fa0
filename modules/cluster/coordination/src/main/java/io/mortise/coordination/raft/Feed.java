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
 * Passes what the voters have agreed from the leader to the members that follow, which so need no Raft. Ratis has a
 * role for that, the listener, but one that is down holds up every later change of voters, and one that is made a voter
 * cannot vote until the leader changes.
 *
 * <p>Only committed entries are sent, so even those of a deposed leader are right. Each answer is the follower's index.
 */
final class Feed {

    /** Who leads and who votes, as the last batch said. */
    record News(String leader, long term, Set<String> voters, long received) {}

    private static final class Follower {
        CompletableFuture<Long> answer = CompletableFuture.completedFuture(Long.MAX_VALUE);
        long sent;
    }

    private final Group group;
    private final Duration interval;
    private final Map<String, Follower> followers = new HashMap<>();
    private volatile @Nullable News news;

    Feed(Group group, Duration interval) {
        this.group = group;
        this.interval = interval;
    }

    /** Sends each follower what it lacks, or a sign of life when one is due. Only the group's own thread calls it. */
    void send(Seat seat) {
        Set<String> voters = seat.voters();
        Set<String> members = group.ledger().roster().keySet();
        followers.keySet().retainAll(members);
        for (String id : members) {
            if (!voters.contains(id)) {
                send(id, followers.computeIfAbsent(id, key -> newFollower()), seat.term(), voters);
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
        Ledger ledger = group.ledger();
        // One whose index is unknown is only asked for it.
        long known = follower.answer.exceptionally(failure -> Long.MAX_VALUE).join();
        if (known >= ledger.index() && System.nanoTime() - follower.sent < interval.toNanos()) {
            return;
        }
        List<Ledger.Entry> entries = ledger.after(known);
        Encoder batch = new Encoder().number(term);
        batch.each(voters, batch::text).bytes(entries == null ? ledger.snapshot() : new byte[0]);
        batch.each(
                entries == null ? List.of() : entries,
                entry -> batch.number(entry.previous()).number(entry.index()).bytes(entry.proposal()));
        follower.sent = System.nanoTime();
        follower.answer = group.request(id, Topic.FEED, batch.toArray()).thenApply(it -> new Decoder(it).number());
        Future<?> unused = follower.answer.thenRun(group::nudge);
    }

    byte[] receive(String leader, byte[] bytes) {
        Ledger ledger = group.ledger();
        Decoder batch = new Decoder(bytes);
        News fresh = new News(leader, batch.number(), Set.copyOf(batch.each(batch::text)), System.nanoTime());
        News last = news;
        if (last == null || fresh.term() >= last.term()) {
            news = fresh;
        }
        byte[] snapshot = batch.bytes();
        if (snapshot.length > 0) {
            ledger.restore(snapshot);
        }
        for (Ledger.Entry entry : batch.each(() -> new Ledger.Entry(batch.number(), batch.number(), batch.bytes()))) {
            if (entry.previous() <= ledger.index()) {
                ledger.apply(entry.index(), entry.proposal());
            }
        }
        return new Encoder().number(ledger.index()).toArray();
    }

    @Nullable
    News lastNews() {
        return news;
    }

    /** The last news, unless the leader has been silent since. */
    @Nullable
    News freshNews() {
        News last = news;
        return last != null && System.nanoTime() - last.received() < interval.toNanos() * 4 ? last : null;
    }
}
