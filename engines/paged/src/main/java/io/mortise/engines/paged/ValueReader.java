package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.ValueType;
import io.mortise.engines.common.EncodingRules;

/** Turns the value in a key's record into the {@link PagedValue} of its type. */
final class ValueReader {

    /** A run of zeros reads as an empty value. This many are enough for any type. */
    private static final Bytes ZEROS = Bytes.wrap(new byte[128]);

    private final Hasher hasher;
    private final EncodingRules rules;

    ValueReader(Hasher hasher, EncodingRules rules) {
        this.hasher = hasher;
        this.rules = rules;
    }

    /** The stored form of an empty value. */
    static Bytes empty(ValueType type) {
        return type == ValueType.STRING ? ZEROS.slice(0, 1) : ZEROS;
    }

    PagedValue read(ValueType type, PageSpace space, Bytes stored) {
        return switch (type) {
            case STRING -> new PagedString(space, stored);
            case LIST -> new PagedList(space, BigEndian.buffer(stored), rules);
            case SET -> new PagedSet(space, BigEndian.buffer(stored), hasher, rules);
            case SORTED_SET -> new PagedSortedSet(space, BigEndian.buffer(stored), hasher, rules);
            case HASH -> new PagedHash(space, BigEndian.buffer(stored), hasher, rules);
            case STREAM -> new PagedStream(space, BigEndian.buffer(stored), hasher, rules);
            case MODULE -> new PagedMap(space, BigEndian.buffer(stored));
        };
    }
}
