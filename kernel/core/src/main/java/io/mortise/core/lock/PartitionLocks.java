package io.mortise.core.lock;

import java.util.concurrent.atomic.AtomicIntegerArray;

/** One store's locks. Each is a word on a cache line of its own. */
public final class PartitionLocks {

    /** The number of locks, and of partitions: few enough that their hot lines stay in a core's nearest caches. */
    public static final int COUNT = Long.SIZE;

    private static final int INTS_PER_CACHE_LINE = 16;

    /** The memory that one store's locks take. */
    public static final int BYTES = COUNT * INTS_PER_CACHE_LINE * Integer.BYTES;

    private final AtomicIntegerArray words = new AtomicIntegerArray(COUNT * INTS_PER_CACHE_LINE);

    boolean tryLock(int partition) {
        int word = partition * INTS_PER_CACHE_LINE;
        return words.compareAndSet(word, 0, 1)
                || Spin.until(() -> words.get(word) == 0 && words.compareAndSet(word, 0, 1));
    }

    void unlock(int partition) {
        words.setRelease(partition * INTS_PER_CACHE_LINE, 0);
    }
}
