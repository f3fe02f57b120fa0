package io.mortise.core.statistics;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** How fast a counter rose in the last period. One thread samples it, without locks, which at worst shifts a little into the next. */
public final class Rate {
    private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final LongSupplier counter;
    private long sampledAt = System.nanoTime();
    private long sample;
    private volatile double perSecond;

    Rate(LongSupplier counter) {
        this.counter = counter;
    }

    public double perSecond() {
        return perSecond;
    }

    void sampleIfDue(long nanoTime) {
        if (nanoTime - sampledAt >= PERIOD_NANOS) {
            long count = counter.getAsLong();
            perSecond = Math.max(0, count - sample) * 1e9 / (nanoTime - sampledAt);
            sample = count;
            sampledAt = nanoTime;
        }
    }
}
