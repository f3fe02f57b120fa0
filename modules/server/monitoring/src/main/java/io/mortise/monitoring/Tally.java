package io.mortise.monitoring;

import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * One thread's statistics for one command. Only that thread records calls. Other threads may {@link #add} them up at
 * the same time, without a lock, and then miss the latest calls.
 */
final class Tally {

    /** A fast command is timed this many times, and from then on once in {@link #SAMPLE_PERIOD}. */
    private static final int ALWAYS_TIMED = 1000;

    /** A prime, so that the samples do not all fall on the same position in a pipeline. */
    private static final int SAMPLE_PERIOD = 31;

    private static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** The very string under which its thread has last looked the tally up. */
    @Nullable
    String name;

    long calls;
    long rejected;
    long failed;
    long nanos;

    /** Volatile, so that another thread never sees a half-built histogram. It has a fixed size, so it is never resized. */
    volatile @Nullable Histogram latencies;

    private int untimed;

    static Histogram newHistogram() {
        return new Histogram(1, LONGEST_NANOS, 2);
    }

    boolean isSampleDue() {
        return calls < ALWAYS_TIMED || untimed >= SAMPLE_PERIOD - 1;
    }

    /** Counts a call that was not timed. */
    void count() {
        calls++;
        untimed++;
    }

    /** Counts a timed call, and assumes that the untimed calls since the last sample took as long. */
    void countSample(long duration, boolean trackLatency) {
        record(duration, Math.min(untimed + 1, SAMPLE_PERIOD), trackLatency);
        untimed = 0;
    }

    /** Counts a timed call that is too slow to serve as an estimate for the untimed calls. */
    void countOutlier(long duration, boolean trackLatency) {
        record(duration, 1, trackLatency);
    }

    private void record(long duration, long weight, boolean trackLatency) {
        calls++;
        nanos += weight * duration;
        if (trackLatency) {
            latencies().recordValueWithCount(Math.min(duration, LONGEST_NANOS), weight);
        }
    }

    void reset() {
        calls = 0;
        rejected = 0;
        failed = 0;
        nanos = 0;
        untimed = 0;
        latencies = null;
    }

    void add(Tally other) {
        calls += other.calls;
        rejected += other.rejected;
        failed += other.failed;
        nanos += other.nanos;
        Histogram recorded = other.latencies;
        if (recorded != null) {
            latencies().add(recorded);
        }
    }

    private Histogram latencies() {
        Histogram histogram = latencies;
        if (histogram == null) {
            histogram = newHistogram();
            latencies = histogram;
        }
        return histogram;
    }
}
