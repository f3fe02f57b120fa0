package io.mortise.spi.memory;

import io.mortise.api.engine.Entry;
import java.util.random.RandomGenerator;

/**
 * Encodes a key's access frequency, for LFU eviction, in its {@link Entry#usage()}. A bundle implements it. It is
 * called on many threads at once. Times are in Unix milliseconds.
 */
public interface UseCounter {

    /** The usage of a new key. */
    int created(long now);

    /** Returns the usage after one more access. */
    int used(int usage, long now, RandomGenerator random);

    /** Decodes the frequency from a usage. The result is never negative. */
    int count(int usage, long now);

    /** Encodes a frequency as a usage. */
    int usage(int count, long now);
}
