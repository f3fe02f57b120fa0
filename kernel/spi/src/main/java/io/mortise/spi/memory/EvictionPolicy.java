package io.mortise.spi.memory;

/**
 * Keeps the data within a memory limit. A bundle implements it. The kernel calls it while no command runs, and never
 * while data is loading.
 */
@FunctionalInterface
public interface EvictionPolicy {

    /**
     * The data is over the limit. The kernel refuses commands that may add data, and calls the policy again for each.
     */
    long OVER_LIMIT = -1;

    /** There is more to evict. The kernel lets commands run, and calls the policy again at once. */
    long UNFINISHED = 0;

    /**
     * Evicts keys as needed, for at most a few milliseconds.
     *
     * @return about how many bytes may be written before the next call, or {@link #OVER_LIMIT} or {@link #UNFINISHED}
     */
    long enforceLimit(EvictionContext context);
}
