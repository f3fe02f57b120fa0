package io.mortise.engines.heap.packed;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;

/** How a value is stored, with Redis's name for the matching encoding. A record has four bits for it. */
public enum Form {
    /** A string that was set whole. A short one goes by {@code int} or {@code embstr}. */
    STRING(ValueType.STRING, "raw"),
    /** A string that was written in parts. */
    EDITED_STRING(ValueType.STRING, "raw"),
    LIST(ValueType.LIST, "listpack"),
    INTEGER_SET(ValueType.SET, "intset"),
    SET(ValueType.SET, "listpack"),
    SORTED_SET(ValueType.SORTED_SET, "listpack"),
    HASH(ValueType.HASH, "listpack"),
    /** A hash with room for an expiry time beside each field. */
    TIMED_HASH(ValueType.HASH, "listpackex"),
    // The large forms come last.
    LARGE_STRING(ValueType.STRING, "raw"),
    LARGE_LIST(ValueType.LIST, "quicklist"),
    LARGE_SET(ValueType.SET, "hashtable"),
    LARGE_SORTED_SET(ValueType.SORTED_SET, "skiplist"),
    LARGE_HASH(ValueType.HASH, "hashtable"),
    /** A stream has no packed form. */
    STREAM(ValueType.STREAM, "stream");

    private static final Form[] ALL = values();
    private static final byte[] ZEROS = new byte[PackedList.HEADER];

    private final ValueType type;
    private final String encoding;

    Form(ValueType type, String encoding) {
        this.type = type;
        this.encoding = encoding;
    }

    public static Form ofOrdinal(int ordinal) {
        return ALL[ordinal];
    }

    /** The form in which a value of the type starts. */
    public static Form first(ValueType type) {
        return switch (type) {
            case STRING -> STRING;
            case LIST -> LIST;
            case SET -> INTEGER_SET;
            case SORTED_SET -> SORTED_SET;
            case HASH -> HASH;
            case STREAM -> STREAM;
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

    /** The bytes of an empty value in this packed form. */
    public Bytes emptyValue() {
        return Bytes.wrap(
                ZEROS,
                0,
                switch (type) {
                    case STRING, STREAM -> 0;
                    case LIST -> PackedList.HEADER;
                    case SET, SORTED_SET, HASH -> PackedCollection.COUNT_BYTES;
                });
    }

    /** The value of a payload in this form. Large lists and hashes keep a view, which has bookkeeping to do. */
    public Value view(Payload payload) {
        return switch (this) {
            case STRING, EDITED_STRING -> new PackedString(payload);
            case LIST, LARGE_LIST -> new PackedList(payload);
            case INTEGER_SET, SET -> new PackedSet(payload);
            case SORTED_SET -> new PackedSortedSet(payload);
            case HASH, TIMED_HASH, LARGE_HASH -> new PackedHash(payload);
            case LARGE_STRING, LARGE_SET, LARGE_SORTED_SET, STREAM -> payload.large();
        };
    }
}
