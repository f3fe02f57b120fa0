package io.mortise.api;

/** Whether a server that stops saves a snapshot first. */
public enum Saving {
    /** As the {@code save} setting says. */
    AS_CONFIGURED,
    /** Even if no setting asks for it. */
    ALWAYS,
    /** Not even if a setting asks for it. */
    NEVER
}
