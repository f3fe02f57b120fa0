package io.mortise.core.statistics;

import io.mortise.spi.statistics.Counter;

/** One thread's counts. Other threads read them without a lock, and so may see them a moment late. */
public final class ThreadCounters {

    /** Keeps the counts of two threads off one cache line. */
    private static final int PADDING = 8;

    private final long[] counts = new long[Counter.values().length + PADDING];

    public void increment(Counter counter) {
        counts[counter.ordinal()]++;
    }

    public void add(Counter counter, long amount) {
        counts[counter.ordinal()] += amount;
    }

    long get(Counter counter) {
        return counts[counter.ordinal()];
    }
}
