package io.mortise.rdb;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads values. Each is a number of parts, where a part is an element, a packed run of them or a piece of a string, so
 * that a large value can be read in steps.
 */
final class ValueReader {

    private static final int PLAIN_NODE = 1;
    private static final int PACKED_NODE = 2;

    private final RdbInput input;
    private final StringValueReader strings;
    private RdbEncoding encoding = RdbEncoding.STRING;
    private long partsLeft;
    private long earliestExpiry;
    private @Nullable StreamReader stream;

    ValueReader(RdbInput input) {
        this.input = input;
        this.strings = new StringValueReader(input);
    }

    /** An expiry time as the kernel wants it: one before 1970 must not be mistaken for a special value. */
    static long expiry(long time) {
        return time == Expiry.NEVER ? time : Math.max(time, 0);
    }

    void begin(RdbEncoding next) throws IOException {
        encoding = next;
        if (next == RdbEncoding.EXPIRING_HASH || next == RdbEncoding.EXPIRING_HASH_LISTPACK) {
            earliestExpiry = input.signed(Long.BYTES);
        }
        stream = next.type == ValueType.STREAM ? new StreamReader(input, next) : null;
        partsLeft = switch (next) {
            case STRING,
                    MODULE,
                    ARRAY,
                    LIST_ZIPLIST,
                    SET_INTSET,
                    SET_LISTPACK,
                    SORTED_SET_ZIPLIST,
                    SORTED_SET_LISTPACK,
                    HASH_ZIPMAP,
                    HASH_ZIPLIST,
                    HASH_LISTPACK,
                    EXPIRING_HASH_LISTPACK,
                    EXPIRING_HASH_LISTPACK_PRERELEASE -> 1;
            default -> input.length();
        };
    }

    /** Reads on for about that many bytes, and tells whether the value is now whole. */
    boolean advance(ValueSink sink, int bytes) throws IOException {
        long end = input.offset() + bytes;
        for (; partsLeft > 0 && input.offset() < end; partsLeft--) {
            part(sink);
        }
        return partsLeft == 0 && (stream == null || stream.finish(sink, end));
    }

    private void part(ValueSink sink) throws IOException {
        switch (encoding) {
            case STRING -> partsLeft += strings.advance(sink) ? 0 : 1;
            case MODULE -> ModuleInput.read(input, sink::module);
            case ARRAY -> ArrayFormat.read(input, sink::module);
            case LIST -> sink.element(input.string());
            case SET -> distinct(sink.member(input.string()));
            case SORTED_SET -> scored(sink, input.string(), Double.longBitsToDouble(input.signed(Long.BYTES)));
            case SORTED_SET_TEXT_SCORES -> scored(sink, input.string(), textScore());
            case HASH -> distinct(sink.field(input.string(), input.string(), Expiry.NEVER));
            case EXPIRING_HASH -> expiringField(sink, earliestExpiry - 1);
            case EXPIRING_HASH_PRERELEASE -> expiringField(sink, 0);
            case VALKEY_EXPIRING_HASH ->
                distinct(sink.field(input.string(), input.string(), expiry(input.signed(Long.BYTES))));
            case SET_INTSET -> unpack(new Intset(input.nested()), sink);
            case HASH_ZIPMAP -> unpack(new Zipmap(input.nested()), sink);
            case LIST_ZIPLIST, LIST_OF_ZIPLISTS, SORTED_SET_ZIPLIST, HASH_ZIPLIST ->
                unpack(new Ziplist(input.nested()), sink);
            case SET_LISTPACK, SORTED_SET_LISTPACK, HASH_LISTPACK -> unpack(new Listpack(input.nested()), sink);
            case EXPIRING_HASH_LISTPACK, EXPIRING_HASH_LISTPACK_PRERELEASE -> expiringFields(sink);
            case LIST_OF_LISTPACKS -> listNode(sink);
            case STREAM_1, STREAM_2, STREAM_3, STREAM_4, STREAM_5 ->
                requireNonNull(stream).node(sink);
        }
    }

    private void unpack(PackedReader packed, ValueSink sink) throws IOException {
        while (packed.hasNext()) {
            switch (encoding.type) {
                case LIST -> sink.element(packed.next());
                case SET -> distinct(sink.member(packed.next()));
                case SORTED_SET -> scored(sink, packed.next(), Doubles.parseSaturating(packed.next()));
                default -> distinct(sink.field(packed.next(), packed.next(), Expiry.NEVER));
            }
        }
    }

    private void listNode(ValueSink sink) throws IOException {
        long container = input.length();
        if (container == PLAIN_NODE) {
            sink.element(input.string());
        } else {
            input.check(container == PACKED_NODE, "A list node has an unknown form");
            unpack(new Listpack(input.nested()), sink);
        }
    }

    private void expiringField(ValueSink sink, long base) throws IOException {
        long expiresAt = fieldExpiry(base, input.length());
        distinct(sink.field(input.string(), input.string(), expiresAt));
    }

    private void expiringFields(ValueSink sink) throws IOException {
        for (PackedReader packed = new Listpack(input.nested()); packed.hasNext(); ) {
            distinct(sink.field(packed.next(), packed.next(), fieldExpiry(0, packed.nextInteger())));
        }
    }

    private long fieldExpiry(long base, long stored) throws RdbException {
        if (stored == 0) {
            return Expiry.NEVER;
        }
        input.check((base + stored) >>> 48 == 0, "A field's expiry time is out of range");
        return base + stored;
    }

    private double textScore() throws IOException {
        int length = input.unsignedByte();
        return switch (length) {
            case 253 -> Double.NaN;
            case 254 -> Double.POSITIVE_INFINITY;
            case 255 -> Double.NEGATIVE_INFINITY;
            default -> Doubles.parseSaturating(input.bytes(length));
        };
    }

    private void scored(ValueSink sink, Bytes member, double score) throws RdbException {
        input.check(!Double.isNaN(score), "A score is not a number");
        distinct(sink.scored(member, score));
    }

    private void distinct(boolean added) throws RdbException {
        input.check(added, "An element appears twice");
    }
}
