package io.mortise.api;

/** Whether a server that stops saves a snapshot first. */
public enum Saving {
    AS_CONFIGURED,
    ALWAYS,
    NEVER
}
