package io.mortise.sentinel;

import java.util.concurrent.TimeUnit;

/** A monotonic clock, in milliseconds. */
final class Clock {

    /** A time so long ago that everything since is overdue. */
    static final long NEVER = Long.MIN_VALUE / 4;

    private Clock() {}

    static long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    static long since(long time) {
        return now() - time;
    }
}
