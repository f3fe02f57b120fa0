package io.mortise.api.command;

/** Predicts whether a request that runs nested commands, such as a script, will write. */
public enum Intent {
    /** No nested command will write. */
    READS,
    /** A nested command may write. */
    UNKNOWN,
    /**
     * The request has declared that it writes. Wherever writes are refused, the request is refused before it starts.
     */
    WRITES
}
