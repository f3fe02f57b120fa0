package io.mortise.core.keyspace;

import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;

/** The server's time, in Unix milliseconds. Safe on any thread. */
public final class ServerClock {

    private final InstantSource source;
    private volatile long coarseNow;

    public ServerClock(InstantSource source) {
        this.source = source;
        this.coarseNow = source.millis();
    }

    public long now() {
        return source.millis();
    }

    public long nowMicros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, source.instant());
    }

    /** The time at the last {@link #tick()}, for where reading the clock would cost more than precision is worth. */
    public long coarseNow() {
        return coarseNow;
    }

    public long tick() {
        long now = source.millis();
        if (coarseNow
                != now) { // Every I/O thread ticks, and a needless write would take the cache line from the others.
            coarseNow = now;
        }
        return now;
    }
}
