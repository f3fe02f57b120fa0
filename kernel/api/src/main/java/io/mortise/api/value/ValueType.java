package io.mortise.api.value;

/** The types that a key can hold. */
public enum ValueType {
    STRING("string"),
    LIST("list"),
    SET("set"),
    SORTED_SET("zset"),
    HASH("hash"),
    STREAM("stream");

    private final String redisName;

    ValueType(String redisName) {
        this.redisName = redisName;
    }

    /** The name that {@code TYPE} gives. */
    public String redisName() {
        return redisName;
    }

    /** Whether a key of this type is deleted when its last element goes. */
    public boolean vanishesWhenEmpty() {
        return this != STRING && this != STREAM;
    }
}
