package io.mortise.core.snapshot;

import io.mortise.api.Subscription;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The old values that writers have set aside for a snapshot. They pile up while it is busy with one large value or a
 * slow disk, so past a limit clients' writes wait until half are saved. Nothing holds up a replica's stream, expiry or a
 * running script: if those take it past twice the limit, and the heap runs short, the snapshot has to give up.
 */
final class PreImageQueue {

    private final long limit;
    private final Supplier<Subscription> writePause;
    private final LongPredicate heapHasRoom;
    private final Runnable giveUp;
    private final Queue<Weighed> queue = new ConcurrentLinkedQueue<>();
    private final AtomicLong weight = new AtomicLong();
    private volatile @Nullable Subscription pause;

    PreImageQueue(long limit, Supplier<Subscription> writePause, LongPredicate heapHasRoom, Runnable giveUp) {
        this.limit = limit;
        this.writePause = writePause;
        this.heapHasRoom = heapHasRoom;
        this.giveUp = giveUp;
    }

    /**
     * Adds a key whose value has about that many bytes. Safe on any thread. One huge value does not stop the writers
     * by itself, because most of it usually stays shared with the live key.
     */
    void add(FrozenKey key, long valueBytes) {
        long bytes = Math.min(valueBytes, limit / 2);
        long total = weight.addAndGet(bytes);
        queue.add(new Weighed(key, bytes));
        if (total > limit && pause == null) {
            review();
        }
        if (total > 2 * limit && !heapHasRoom.test(limit)) {
            giveUp.run();
        }
    }

    /** Takes the oldest key, if there is one. */
    @Nullable
    FrozenKey poll() {
        Weighed next = queue.poll();
        if (next == null) {
            return null;
        }
        if (weight.addAndGet(-next.bytes()) <= limit / 2 && pause != null) {
            review();
        }
        return next.key();
    }

    /** The weight is read again after a pause has begun, as the walk may have taken the last key without seeing it. */
    private synchronized void review() {
        if (pause == null && weight.get() > limit) {
            pause = writePause.get();
        }
        Subscription current = pause;
        if (current != null && weight.get() <= limit / 2) {
            pause = null;
            current.close();
        }
    }

    private record Weighed(FrozenKey key, long bytes) {}
}
