package io.mortise.protocol;

import org.jspecify.annotations.Nullable;

/** The types of value in RESP2 and RESP3. */
public enum RespType {
    STATUS('+'),
    ERROR('-'),
    INTEGER(':'),
    DOUBLE(','),
    BOOLEAN('#'),
    BIG_NUMBER('('),
    BULK('$'),
    VERBATIM('='),
    BULK_ERROR('!'),
    ARRAY('*'),
    MAP('%'),
    SET('~'),
    PUSH('>'),
    /** A map of side information about the value that follows it. */
    ATTRIBUTES('|'),
    /** RESP3's null. */
    NULL('_'),
    /** RESP2's null bulk string, {@code $-1}. */
    NIL('$'),
    /** RESP2's null array, {@code *-1}. */
    NIL_ARRAY('*');

    private static final @Nullable RespType[] BY_MARKER = new RespType[256];

    static {
        for (RespType type : values()) {
            if (type != NIL && type != NIL_ARRAY) {
                BY_MARKER[type.marker] = type;
            }
        }
    }

    private final char marker;

    RespType(char marker) {
        this.marker = marker;
    }

    static @Nullable RespType withMarker(byte marker) {
        return BY_MARKER[Byte.toUnsignedInt(marker)];
    }

    /** The first byte of a value of this type. */
    public char marker() {
        return marker;
    }

    /** Whether the header gives a length in bytes, and a string of that length follows. */
    public boolean isBulk() {
        return this == BULK || this == VERBATIM || this == BULK_ERROR;
    }

    /** Whether the header gives a number of elements or pairs, which follow as values of their own. */
    public boolean isAggregate() {
        return this == ARRAY || this == MAP || this == SET || this == PUSH || this == ATTRIBUTES;
    }
}
