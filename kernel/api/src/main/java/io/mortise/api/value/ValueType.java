package io.mortise.api.value;

/** The types that a key can hold. */
public enum ValueType {
    /** A string of bytes. */
    STRING("string", StringValue.class),
    /** A list. */
    LIST("list", ListValue.class),
    /** A set. */
    SET("set", SetValue.class),
    /** A sorted set. */
    SORTED_SET("zset", SortedSetValue.class),
    /** A hash. */
    HASH("hash", HashValue.class),
    /** A stream. */
    STREAM("stream", StreamValue.class),
    /** A plug-in's own data type. */
    MODULE("module", ModuleValue.class);

    private final String redisName;
    private final Class<? extends Value> valueInterface;

    ValueType(String redisName, Class<? extends Value> valueInterface) {
        this.redisName = redisName;
        this.valueInterface = valueInterface;
    }

    /** The interface that belongs to the type. */
    public Class<? extends Value> valueInterface() {
        return valueInterface;
    }

    /** The name that {@code TYPE} gives. For {@link #MODULE} it gives {@link ModuleValue#typeName()} instead. */
    public String redisName() {
        return redisName;
    }

    /** Whether a key of this type is deleted when its last element goes. */
    public boolean vanishesWhenEmpty() {
        return this != STRING && this != STREAM;
    }
}
