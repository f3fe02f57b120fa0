package io.mortise.engines.heap.packed;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Value;

/** Maps each {@link ValueFormat} to the class that implements it. */
public final class PackedValues {

    /** A longer string is a large value, which a snapshot shares instead of copying. */
    public static final int MAX_PACKED_STRING = PackedString.MAX_LENGTH;

    private static final byte[] ZEROS = new byte[PackedList.HEADER];

    private PackedValues() {}

    /** The bytes of an empty value in a packed format. */
    public static Bytes empty(ValueFormat format) {
        int length = switch (format.type()) {
            case STRING, STREAM -> 0;
            case LIST -> PackedList.HEADER;
            case SET, SORTED_SET, HASH -> PackedCollection.COUNT_BYTES;
            case MODULE -> PackedMap.EMPTY_BYTES;
        };
        return Bytes.wrap(ZEROS, 0, length);
    }

    /**
     * The value in a payload. A large list or hash is still reached through its packed class, which packs the list again
     * when it shrinks, and keeps the hash's field deadline up to date.
     */
    public static Value view(Payload payload) {
        return switch (payload.format()) {
            case STRING, EDITED_STRING -> new PackedString(payload);
            case LIST, LARGE_LIST -> new PackedList(payload);
            case INTEGER_SET, SET -> new PackedSet(payload);
            case SORTED_SET -> new PackedSortedSet(payload);
            case HASH, TIMED_HASH, LARGE_HASH -> new PackedHash(payload);
            case MAP -> new PackedMap(payload);
            case LARGE_STRING, LARGE_SET, LARGE_SORTED_SET, LARGE_MAP, STREAM -> payload.large();
        };
    }
}
