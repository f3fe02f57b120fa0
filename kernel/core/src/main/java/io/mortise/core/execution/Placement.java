package io.mortise.core.execution;

/** Which thread runs a request. Of the placements of a transaction's commands, the last in this order applies. */
public enum Placement {
    /** The I/O thread that has read it. */
    IO_THREAD,
    /** A thread from a pool, for a command that locks only its keys, and is long or waits for the disk. Other such commands do not wait for it. */
    OWN_THREAD,
    /** The one slow thread beside the I/O thread, for any other command that is long or waits for the disk. */
    SLOW_THREAD
}
