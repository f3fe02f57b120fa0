package io.mortise.json.tree;

/** The kinds of JSON values. */
public enum Kind {
    NULL("null"),
    BOOLEAN("boolean"),
    /** An integer that fits a {@code long}. */
    INTEGER("integer"),
    /** An integer from 2^63 to 2^64 - 1. */
    UNSIGNED("integer"),
    /** A number with a fraction or an exponent, or an integer beyond 64 bits. */
    DOUBLE("number"),
    STRING("string"),
    ARRAY("array"),
    OBJECT("object");

    private final String typeName;

    Kind(String typeName) {
        this.typeName = typeName;
    }

    /** The name that {@code JSON.TYPE} gives. */
    public String typeName() {
        return typeName;
    }

    /** Whether this is one of the three kinds of numbers. */
    public boolean isNumber() {
        return this == INTEGER || this == UNSIGNED || this == DOUBLE;
    }

    /** Whether this is an array or an object. */
    public boolean isContainer() {
        return this == ARRAY || this == OBJECT;
    }
}
