package io.mortise.api.command;

/** What a command does to a key. A spec has one of the first four, and any of the rest. */
public enum KeyFlag {
    /** Only reads the value. */
    READ("RO"),
    /** Reads and changes the value. */
    READ_WRITE("RW"),
    /** Replaces the value unread. */
    OVERWRITE("OW"),
    /** Deletes the key unread. */
    REMOVE("RM"),
    /** Returns, copies or uses what is stored. */
    ACCESS("access"),
    /** May change what is stored. */
    UPDATE("update"),
    /** Only adds to what is stored. */
    INSERT("insert"),
    /** Deletes some of what is stored. */
    DELETE("delete"),
    /** Routed like a key, but is none. */
    NOT_KEY("not_key"),
    /** The spec may miss keys. */
    INCOMPLETE("incomplete"),
    /** The flags depend on options. */
    VARIABLE_FLAGS("variable_flags");

    private final String redisName;

    KeyFlag(String redisName) {
        this.redisName = redisName;
    }

    /** The name in {@code COMMAND INFO}. */
    public String redisName() {
        return redisName;
    }
}
