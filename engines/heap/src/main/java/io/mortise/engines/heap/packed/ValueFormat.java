package io.mortise.engines.heap.packed;

import io.mortise.api.value.ValueType;
import io.mortise.engines.common.Encodings;

/** How a value is stored, with Redis's name for the matching encoding. A record has four bits for it. */
public enum ValueFormat {
    /** A string that was set whole. The encoding of a short one is {@code int} or {@code embstr}. */
    STRING(ValueType.STRING, Encodings.RAW),
    /** A string that was written in parts. */
    EDITED_STRING(ValueType.STRING, Encodings.RAW),
    LIST(ValueType.LIST, Encodings.LISTPACK),
    INTEGER_SET(ValueType.SET, Encodings.INTSET),
    SET(ValueType.SET, Encodings.LISTPACK),
    SORTED_SET(ValueType.SORTED_SET, Encodings.LISTPACK),
    HASH(ValueType.HASH, Encodings.LISTPACK),
    /** A hash with room for an expiry time beside each field. */
    TIMED_HASH(ValueType.HASH, Encodings.LISTPACK_EX),
    MAP(ValueType.MODULE, Encodings.RAW),
    // The large formats come last.
    LARGE_STRING(ValueType.STRING, Encodings.RAW),
    LARGE_LIST(ValueType.LIST, Encodings.QUICKLIST),
    LARGE_SET(ValueType.SET, Encodings.HASHTABLE),
    LARGE_SORTED_SET(ValueType.SORTED_SET, Encodings.SKIPLIST),
    LARGE_HASH(ValueType.HASH, Encodings.HASHTABLE),
    LARGE_MAP(ValueType.MODULE, Encodings.RAW),
    /** A stream has no packed format. */
    STREAM(ValueType.STREAM, Encodings.STREAM);

    private static final ValueFormat[] ALL = values();

    private final ValueType type;
    private final String encoding;

    ValueFormat(ValueType type, String encoding) {
        this.type = type;
        this.encoding = encoding;
    }

    public static ValueFormat ofOrdinal(int ordinal) {
        return ALL[ordinal];
    }

    /** The format in which a value of the type starts. */
    public static ValueFormat first(ValueType type) {
        return switch (type) {
            case STRING -> STRING;
            case LIST -> LIST;
            case SET -> INTEGER_SET;
            case SORTED_SET -> SORTED_SET;
            case HASH -> HASH;
            case STREAM -> STREAM;
            case MODULE -> MAP;
        };
    }

    public ValueType type() {
        return type;
    }

    public String encoding() {
        return encoding;
    }

    public boolean isLarge() {
        return ordinal() >= LARGE_STRING.ordinal();
    }
}
