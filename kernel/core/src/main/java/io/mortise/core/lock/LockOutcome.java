package io.mortise.core.lock;

/** How an attempt to lock ended. */
public enum LockOutcome {
    /** The locks are held. */
    HELD,
    /** The gate belongs to somebody else. The ticket will be woken. */
    AWAIT_WAKE,
    /** The ticket owns the gate, but a long command is still inside. */
    RETRY_SOON,
    /** Another thread holds one of the partitions. */
    CONTENDED
}
