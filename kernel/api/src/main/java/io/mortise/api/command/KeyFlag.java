package io.mortise.api.command;

/**
 * What a command does to a key. A {@link KeySpec} has exactly one of the first four flags, and any of the others. ACLs
 * require read permission for {@link #ACCESS}, and write permission for {@link #UPDATE}, {@link #INSERT} and
 * {@link #DELETE}.
 */
public enum KeyFlag {
    /** Only reads the value. */
    READ("RO"),
    /** Reads and changes the value. */
    READ_WRITE("RW"),
    /** Replaces the value without reading it. */
    OVERWRITE("OW"),
    /** Deletes the key without reading it. */
    REMOVE("RM"),
    /** Returns, copies or uses what is stored. */
    ACCESS("access"),
    /** May change what is stored. */
    UPDATE("update"),
    /** Only adds to what is stored. */
    INSERT("insert"),
    /** Deletes some of what is stored. */
    DELETE("delete"),
    /** Not a key, but routed like one in a cluster. A shard channel is an example. */
    NOT_KEY("not_key"),
    /** The specification may not find all keys. */
    INCOMPLETE("incomplete"),
    /** The flags depend on the request's options. See {@link Command.Builder#variableFlags}. */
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
