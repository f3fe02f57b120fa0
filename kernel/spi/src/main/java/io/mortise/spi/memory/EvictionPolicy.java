package io.mortise.spi.memory;

/** Limits the data. It is asked between commands, while no other runs, and never while data loads. */
@FunctionalInterface
public interface EvictionPolicy {

    /** The data is over its limit: commands that may add to it are refused, and each asks again. */
    long OVER_LIMIT = -1;

    /** There is more to evict: commands go on, and the governor is asked again at once. */
    long UNFINISHED = 0;

    /**
     * Evicts what it sees fit, for a few milliseconds at most.
     *
     * @return about how many bytes may be written before it is asked again, or one of the constants
     */
    long enforceLimit(EvictionContext context);
}
