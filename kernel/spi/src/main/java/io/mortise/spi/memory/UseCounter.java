package io.mortise.spi.memory;

import io.mortise.api.engine.Entry;
import java.util.random.RandomGenerator;

/**
 * Keeps a count of a key's uses in its {@linkplain Entry#usage() usage}. It is called on many threads, with the time in
 * Unix milliseconds.
 */
public interface UseCounter {

    /** The usage of a new key. */
    int created(long now);

    /** The usage after one more use. */
    int used(int usage, long now, RandomGenerator random);

    /** The count that the usage stands for, which is not negative. */
    int count(int usage, long now);

    /** A usage that stands for the count. */
    int usage(int count, long now);
}
