package io.mortise.spi.memory;

import org.jspecify.annotations.Nullable;

/**
 * The server's memory use and limits. The methods are thread-safe unless they say otherwise.
 *
 * <p>Any bundle may set the client limit, the eviction policy and the use counter. For each of the three, the last one
 * that was set applies. If its bundle withdraws it or is unloaded, the previous one applies again.
 */
public interface Memory {

    /** Estimates how many bytes the databases take, including their data. Call it only from a command. */
    long bytesUsed();

    /** The part of {@link #bytesUsed()} that the databases take even when they are empty. */
    long overhead();

    /** Returns the highest {@link #bytesUsed()} that has been measured. */
    long peakBytesUsed();

    /** About how many bytes of requests and replies are kept for clients. */
    long clientBytes();

    /**
     * Limits the memory that all clients' buffers take together. Above the limit, the kernel closes the largest clients
     * first. 0 means no limit. Replication links and clients with {@code CLIENT NO-EVICT} are exempt.
     */
    void limitClients(long bytes);

    /** How much of the Java heap may be in use before commands that add data are refused. */
    long heapLimit();

    /** Returns the error with which commands that may add data are refused now, or null if they are allowed. */
    @Nullable
    String oomError();

    /** Returns whether the Java heap is so far above {@link #heapLimit()} that no large request or reply fits. */
    boolean isHeapExhausted();

    /** Allocates a temporary array for a command. Throws an {@code OOM} error if the Java heap has no room for it. */
    byte[] newBuffer(long length);

    /** Runs the garbage collector, unless it ran a moment ago. This may pause every thread. */
    void collectGarbage();

    /**
     * Sets this bundle's eviction policy, or withdraws it with null. The kernel calls the policy before the next
     * command, even if the same policy was already set.
     */
    void setEvictionPolicy(@Nullable EvictionPolicy policy);

    /**
     * Switches the keys' usage to LFU with this counter, or back to LRU with null. Each key is converted at its next
     * access.
     */
    void setUseCounter(@Nullable UseCounter counter);

    /** Has only a change count as a use of a key, for evicting the least recently modified key, or withdraws that wish. */
    void trackOnlyWrites(boolean wanted);
}
