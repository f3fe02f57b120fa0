package io.mortise.core.lock;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * One store's locks. Each is a counter on a cache line of its own, which is odd while the lock is held. So a waiter can
 * tell one long holder from many short ones.
 */
public final class PartitionLocks {

    /** The number of locks, and of partitions: few enough that their cache lines stay in a core's nearest caches. */
    public static final int COUNT = Long.SIZE;

    private static final int CACHE_LINE = 64;

    /** The memory that one store's locks take. */
    public static final int BYTES = COUNT * CACHE_LINE;

    private final PaddedCounter[] counters =
            Stream.generate(PaddedCounter::new).limit(COUNT).toArray(PaddedCounter[]::new);

    /** Takes the lock, unless it stays held for longer than a brief spin. The caller shares the gate or has it whole. */
    public boolean tryLock(int partition) {
        return tryLockNow(partition) || Spin.until(() -> tryLockNow(partition));
    }

    public void unlock(int partition) {
        PaddedCounter counter = counters[partition];
        counter.setRelease(counter.getPlain() + 1);
    }

    /** A number that stays the same for as long as one holder keeps the partition. */
    long holder(int partition) {
        return (long) counters[partition].get() * COUNT + partition;
    }

    boolean tryLockNow(int partition) {
        PaddedCounter counter = counters[partition];
        int seen = counter.get();
        return (seen & 1) == 0 && counter.compareAndSet(seen, seen + 1);
    }

    @SuppressWarnings({"unused", "serial"})
    private static final class PaddedCounter extends AtomicInteger {
        private long pad1, pad2, pad3, pad4, pad5, pad6;
    }
}
