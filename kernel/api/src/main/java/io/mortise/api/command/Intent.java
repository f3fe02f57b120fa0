package io.mortise.api.command;

/** What is known, before it runs, of a request that runs other commands. */
public enum Intent {
    /** None of them will be a write. */
    READS,
    /** Only running it will tell. */
    UNKNOWN,
    /** It has declared that it writes, so it is refused from the start wherever a write is. */
    WRITES
}
