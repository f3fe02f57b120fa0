package io.mortise.persistence;

import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The outcomes of the saves or of the rewrites. It also spaces out the retries. Safe to read on any thread. */
final class JobHistory {
    private static final Logger LOG = LoggerFactory.getLogger(JobHistory.class);
    private static final long FIRST_RETRY_MILLIS = 250;
    private static final int MAX_DOUBLINGS = 7;

    private final String name;
    private final InstantSource clock;
    private final Runnable onEnd;
    private final AtomicLong begun = new AtomicLong();
    private final AtomicLong successes = new AtomicLong();
    private final AtomicInteger failures = new AtomicInteger();
    private volatile long beganAt;
    private volatile long endedAt;
    private volatile long lastSeconds = -1;

    JobHistory(String name, InstantSource clock, Runnable onEnd) {
        this.name = name;
        this.clock = clock;
        this.onEnd = onEnd;
    }

    void began() {
        begun.incrementAndGet();
        beganAt = clock.millis();
    }

    void succeeded() {
        successes.incrementAndGet();
        failures.set(0);
        ended();
        LOG.info("{} finished in {} ms", name, endedAt - beganAt);
    }

    void failed(Throwable cause) {
        failures.incrementAndGet();
        ended();
        LOG.error("{} failed: {}", name, cause.toString());
    }

    long count() {
        return begun.get();
    }

    long successes() {
        return successes.get();
    }

    /** The number of consecutive failures. */
    int failures() {
        return failures.get();
    }

    /** Whether the pause after a failure is over. It doubles with each, up to about half a minute. */
    boolean mayRetry() {
        long pause = FIRST_RETRY_MILLIS << Math.min(Math.max(0, failures() - 1), MAX_DOUBLINGS);
        return failures() == 0 || Math.abs(clock.millis() - endedAt) >= pause;
    }

    long secondsSinceBegin() {
        return (clock.millis() - beganAt) / 1000;
    }

    /** How long the last one took, or -1. */
    long lastSeconds() {
        return lastSeconds;
    }

    private void ended() {
        endedAt = clock.millis();
        lastSeconds = secondsSinceBegin();
        onEnd.run();
    }
}
