package io.mortise.spi.memory;

import org.jspecify.annotations.Nullable;

/**
 * The server's memory. Its methods are safe on any thread unless they say otherwise.
 *
 * <p>Each bundle may set a client limit, an eviction policy and a use counter. Of each, the one that was set last is in force.
 * When its bundle withdraws it or leaves, the one before it is in force again.
 */
public interface Memory {

    /** About how many bytes the databases take, with their data. Call it within a command. */
    long bytesUsed();

    /** The part of {@link #bytesUsed()} that the databases take even when they are empty. */
    long overhead();

    /** The most that {@link #bytesUsed()} has been whenever it was measured. */
    long peakBytesUsed();

    /** About how many bytes of requests and replies are kept for clients. */
    long clientBytes();

    /**
     * Has the clients that hold most closed while together they hold more than that; 0 is no limit. Replication links
     * and clients that have said {@code CLIENT NO-EVICT} are left out.
     */
    void limitClients(long bytes);

    /** How much of the Java heap may be in use before commands that add data are refused. */
    long heapLimit();

    /** The error that commands which may add data get for now, or null. */
    @Nullable
    String oomError();

    /** Whether the Java heap is so far past its {@linkplain #heapLimit() limit} that no large request or reply fits any more. */
    boolean isHeapExhausted();

    /** An array for a command's passing needs. It throws an {@code OOM} error if the Java heap has no room for it. */
    byte[] newBuffer(long length);

    /** Has the garbage collected, unless that was done a moment ago. Every thread may pause meanwhile. */
    void collectGarbage();

    /** Sets the bundle's eviction policy, or none. It is asked before the next command, also if it is the same as before. */
    void setEvictionPolicy(@Nullable EvictionPolicy policy);

    /** Has the keys' usage hold a counter or, given null, the time of the last use. Keys change over as they are used. */
    void setUseCounter(@Nullable UseCounter counter);
}
