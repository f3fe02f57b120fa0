package io.mortise.core.connection;

/** Why a connection's turn has ended. */
enum TurnEnd {
    /** It has no more requests, or has had its share. */
    DONE,
    /** A request has not replied yet. */
    SUSPENDED,
    /** The next request waits for the gate, which will wake the connection's ticket. */
    AWAITS_GATE,
    /** The next request could not get its locks, and has to try again. */
    RETRY_SOON,
    /** The next request may take long, so it must not run on the I/O thread. */
    NEEDS_SLOW_THREAD
}
