package io.mortise.core.lock;

import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * One store's locks. Each is a counter on a cache line of its own, which is odd while the lock is held. So a waiter can
 * tell one long holder from many short ones.
 */
public final class PartitionLocks {

    /** The number of locks, and of partitions: few enough that their cache lines stay in a core's nearest caches. */
    public static final int COUNT = Long.SIZE;

    private static final int INTS_PER_CACHE_LINE = 16;

    /** The memory that one store's locks take. */
    public static final int BYTES = COUNT * INTS_PER_CACHE_LINE * Integer.BYTES;

    private final AtomicIntegerArray counters = new AtomicIntegerArray(COUNT * INTS_PER_CACHE_LINE);

    /** Takes the lock, unless it stays held for longer than a brief spin. The caller shares the gate or has it whole. */
    public boolean tryLock(int partition) {
        return tryLockNow(partition) || Spin.until(() -> tryLockNow(partition));
    }

    public void unlock(int partition) {
        int index = partition * INTS_PER_CACHE_LINE;
        counters.setRelease(index, counters.getPlain(index) + 1);
    }

    /** A number that stays the same for as long as one holder keeps the partition. */
    long holder(int partition) {
        return (long) counters.get(partition * INTS_PER_CACHE_LINE) * COUNT + partition;
    }

    private boolean tryLockNow(int partition) {
        int index = partition * INTS_PER_CACHE_LINE;
        int counter = counters.get(index);
        return (counter & 1) == 0 && counters.compareAndSet(index, counter, counter + 1);
    }
}
