package io.mortise.core.execution;

/** Which thread runs a request. Of the placements of a transaction's commands, the last in this order applies. */
public enum Placement {
    /** The I/O thread that has read it. */
    IO_THREAD,
    /** A thread from a pool, for a long command that locks only its keys. Other such commands do not wait for it. */
    OWN_THREAD,
    /** The one slow thread beside the I/O thread, for a command that waits for the disk, or is long and takes the gate. */
    SLOW_THREAD
}
