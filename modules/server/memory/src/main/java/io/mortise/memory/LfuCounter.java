package io.mortise.memory;

import io.mortise.spi.memory.UseCounter;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/**
 * The LFU counter, in eight bits: the higher the count, the less likely a use is to raise it. It falls by one for each
 * period in which the key is not used.
 *
 * <pre>
 * usage:  | the minute of the last use: 16 bits | count: 8 bits |
 * </pre>
 *
 * @param logFactor how much harder each step is than the one before
 * @param decayMinutes the period, or 0 for a count that never falls
 */
record LfuCounter(long logFactor, long decayMinutes) implements UseCounter {

    /** A new key starts above zero, so that it outlasts those that have long been unused. */
    private static final int FIRST_COUNT = 5;

    private static final int MAX_COUNT = 0xFF;
    private static final int MINUTE_MASK = 0xFFFF;

    @Override
    public int created(long now) {
        return usage(FIRST_COUNT, now);
    }

    @Override
    public int used(int usage, long now, RandomGenerator random) {
        int count = count(usage, now);
        long odds = Math.max(0, count - FIRST_COUNT) * logFactor + 1;
        return usage(count < MAX_COUNT && random.nextLong(odds) == 0 ? count + 1 : count, now);
    }

    @Override
    public int count(int usage, long now) {
        int idleMinutes = (minute(now) - (usage >>> Byte.SIZE)) & MINUTE_MASK;
        return (int) Math.max(0, (usage & MAX_COUNT) - (decayMinutes == 0 ? 0 : idleMinutes / decayMinutes));
    }

    @Override
    public int usage(int count, long now) {
        return minute(now) << Byte.SIZE | count;
    }

    private static int minute(long now) {
        return (int) TimeUnit.MILLISECONDS.toMinutes(now) & MINUTE_MASK;
    }
}
