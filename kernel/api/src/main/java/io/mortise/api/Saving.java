package io.mortise.api;

/** Whether a server writes the RDB file when it shuts down. */
public enum Saving {
    /** Saves if the {@code save} setting has any save point. */
    AS_CONFIGURED,
    /** Always saves, as {@code SHUTDOWN SAVE} does. */
    ALWAYS,
    /** Never saves, as {@code SHUTDOWN NOSAVE} does. */
    NEVER
}
