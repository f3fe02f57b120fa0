package io.mortise.monitoring;

import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** One thread's figures for one command. */
final class Tally {

    /** A fast command is timed this many times, and from then on once in {@link #SAMPLE_PERIOD}. */
    private static final int ALWAYS_TIMED = 1000;

    /** A prime, so that it does not keep hitting the same place of a pipeline. */
    private static final int SAMPLE_PERIOD = 31;

    private static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(10);

    long calls;
    long rejected;
    long failed;
    long nanos;

    @Nullable
    Histogram latencies;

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

    /** Counts a timed call, which also stands for the untimed ones before it. */
    void countSample(long duration, boolean trackLatency) {
        record(duration, Math.min(untimed + 1, SAMPLE_PERIOD), trackLatency);
        untimed = 0;
    }

    /** Counts a timed call that stands only for itself. */
    void countAlone(long duration, boolean trackLatency) {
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
        if (other.latencies != null) {
            latencies().add(other.latencies);
        }
    }

    private Histogram latencies() {
        if (latencies == null) {
            latencies = newHistogram();
        }
        return latencies;
    }
}
