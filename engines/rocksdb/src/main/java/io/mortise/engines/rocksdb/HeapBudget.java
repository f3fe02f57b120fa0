package io.mortise.engines.rocksdb;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds what all stores of the engine keep on the Java heap. Half of the write buffers' room takes new changes, while the
 * other half is written out; likewise, half of the cache is its recent generation. Thread-safe.
 */
final class HeapBudget {

    /** A store that uses the budget. */
    interface User {
        /** Hands the store's changes to its writer. */
        void writeSoon();

        /** Whether the last attempt to write the store's changes has failed. */
        boolean isFailing();

        /** Drops the older half of the store's cache. */
        void ageCache();
    }

    private static final long FAILURE_CHECK_MILLIS = 50;

    /** While a writer is stalled, new changes get the usual room divided by this. */
    private static final int STALLED_SHARE = 16;

    private final long maxOpenBytes;
    private final long cacheBytes;
    private final List<User> users = new CopyOnWriteArrayList<>();
    private final AtomicLong openBytes = new AtomicLong();
    private final AtomicLong frozenBytes = new AtomicLong();
    private final AtomicLong recentBytes = new AtomicLong();
    private final AtomicInteger stalledWriters = new AtomicInteger();
    private volatile long filterBytes;

    HeapBudget(long bufferBytes, long cacheBytes) {
        this.maxOpenBytes = bufferBytes / 2;
        this.cacheBytes = cacheBytes;
    }

    void join(User user) {
        users.add(user);
    }

    void leave(User user) {
        users.remove(user);
    }

    void buffered(long bytes) {
        openBytes.addAndGet(bytes);
    }

    void frozen(long bytes) {
        openBytes.addAndGet(-bytes);
        frozenBytes.addAndGet(bytes);
    }

    /** Frozen changes have been written or dropped. */
    synchronized void released(long bytes) {
        frozenBytes.addAndGet(-bytes);
        notifyAll();
    }

    /**
     * A writer has to wait for compaction. Clients are then held up early, rather than when the buffers are full, because a
     * start after a crash would have to replay all that the buffers hold.
     */
    void beginStall() {
        stalledWriters.incrementAndGet();
    }

    void endStall() {
        stalledWriters.decrementAndGet();
    }

    void cached(long bytes) {
        recentBytes.addAndGet(bytes);
    }

    /** Takes memory from the cache for an {@link IdFilter}, and returns how much. That is 0 if the least is too much. */
    synchronized long reserveForFilter(long least, long most) {
        long granted = Math.min(most, cacheBytes / 2 - filterBytes);
        if (granted < least) {
            return 0;
        }
        filterBytes += granted;
        return granted;
    }

    synchronized void releaseFromFilter(long bytes) {
        filterBytes -= bytes;
    }

    /** What the disk has yet to take. */
    long unwrittenBytes() {
        return openBytes.get() + frozenBytes.get();
    }

    /** Whether a change is about to wait for the writer. */
    boolean isNearlyFull() {
        return frozenBytes.get() > 0 && openBytes.get() > openLimit() - openLimit() / 16;
    }

    /** Waits until the write buffers have room for a change. Returns false if they are full and cannot be written. */
    boolean awaitRoom() {
        return openBytes.get() <= openLimit() || startWriting();
    }

    /** Ages the caches if they are full. The caller holds no stripe's monitor. */
    void trimCaches() {
        long recent = recentBytes.get();
        if (recent > (cacheBytes - filterBytes) / 2 && recentBytes.compareAndSet(recent, 0)) {
            users.forEach(User::ageCache);
        }
    }

    private long openLimit() {
        return stalledWriters.get() == 0 ? maxOpenBytes : maxOpenBytes / STALLED_SHARE;
    }

    private boolean startWriting() {
        synchronized (this) {
            while (frozenBytes.get() > 0 && openBytes.get() > openLimit()) {
                if (users.stream().anyMatch(User::isFailing)) {
                    return false;
                }
                try {
                    wait(FAILURE_CHECK_MILLIS);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    return false;
                }
            }
        }
        if (openBytes.get() > maxOpenBytes) {
            users.forEach(User::writeSoon);
        }
        return true;
    }
}
