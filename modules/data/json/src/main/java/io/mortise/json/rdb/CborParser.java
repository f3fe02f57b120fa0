package io.mortise.json.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.json.text.FloatPrecision;
import io.mortise.json.text.Utf8;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.ValueBuilder;

/**
 * Parses the part of CBOR (RFC 8949) that RedisJSON writes: items of definite length, and the little-endian typed arrays of
 * RFC 8746. An item starts with a byte that has its major type in the top three bits. The other five bits are its
 * argument, or say how many bytes of argument follow.
 */
final class CborParser {

    private static final int UNSIGNED = 0;
    private static final int NEGATIVE = 1;
    private static final int BYTES = 2;
    private static final int TEXT = 3;
    private static final int ARRAY = 4;
    private static final int MAP = 5;
    private static final int TAG = 6;

    private static final int FALSE = 0xf4;
    private static final int TRUE = 0xf5;
    private static final int NULL = 0xf6;
    private static final int FLOAT_16 = 0xf9;
    private static final int FLOAT_32 = 0xfa;
    private static final int FLOAT_64 = 0xfb;

    /** RFC 8746 has no tag for BF16, so RedisJSON uses one of its own. */
    private static final int BF16_ARRAY = 0x10000;

    private final Bytes source;
    private final ValueBuilder builder;
    private int at;

    private CborParser(Bytes source) {
        this.source = source;
        this.builder = new ValueBuilder(source.length(), Limits.NONE);
    }

    static Document parse(Bytes source) {
        CborParser parser = new CborParser(source);
        parser.value(0);
        require(parser.at == source.length(), "has bytes after its value");
        return parser.builder.toDocument();
    }

    private void value(int depth) {
        int initial = (int) bigEndian(1);
        long argument = argument(initial);
        switch (initial >>> 5) {
            case UNSIGNED -> builder.unsigned(argument);
            case NEGATIVE -> {
                require(argument >= 0, "has an integer below -2^63");
                builder.integer(~argument);
            }
            case TEXT -> builder.string(Utf8.check(take(argument)));
            case ARRAY, MAP -> container(initial >>> 5 == MAP, argument, depth + 1);
            case TAG -> typedArray(argument, depth + 1);
            default -> simpleValue(initial, argument);
        }
    }

    private void container(boolean named, long count, int depth) {
        requireRemaining(count);
        int begun = open(depth);
        for (long index = 0; index < count; index++) {
            if (named) {
                builder.name(Utf8.check(string(TEXT, "has a name that is not text")));
            }
            value(depth);
        }
        if (named) {
            builder.endObject(begun, (int) count);
        } else {
            builder.endArray(begun, (int) count);
        }
    }

    private void simpleValue(int initial, long bits) {
        switch (initial) {
            case FALSE, TRUE -> builder.bool(initial == TRUE);
            case NULL -> builder.nil();
            case FLOAT_16 -> FloatPrecision.FP64.add(FloatPrecision.FP16.fromBits((int) bits), builder);
            case FLOAT_32 -> FloatPrecision.FP64.add(Float.intBitsToFloat((int) bits), builder);
            case FLOAT_64 -> FloatPrecision.FP64.add(Double.longBitsToDouble(bits), builder);
            default -> require(false, "has a value that JSON lacks");
        }
    }

    private void typedArray(long tag, int depth) {
        // A standard tag is 010FSELL in binary: float, signed, little-endian, and log2 of the shortest width.
        int width = switch (tag < 0 || tag > BF16_ARRAY ? 0 : (int) tag) {
            case 64, 72 -> 1;
            case 69, 77, 84, BF16_ARRAY -> 2;
            case 70, 78, 85 -> 4;
            case 71, 79, 86 -> 8;
            default -> throw new IllegalArgumentException("its CBOR has the unknown tag " + Long.toUnsignedString(tag));
        };
        Bytes elements = string(BYTES, "has a typed array that is no byte string");
        require(elements.length() % width == 0, "has a typed array with a partial element");
        int begun = open(depth);
        for (int start = 0; start < elements.length(); start += width) {
            long bits = 0;
            for (int index = width - 1; index >= 0; index--) {
                bits = bits << Byte.SIZE | (elements.at(start + index) & 0xff);
            }
            typedElement((int) tag, bits, Long.SIZE - width * Byte.SIZE);
        }
        builder.endArray(begun, elements.length() / width);
    }

    private void typedElement(int tag, long bits, int unusedBits) {
        switch (tag) {
            case 64, 69, 70, 71 -> builder.unsigned(bits);
            case 72, 77, 78, 79 -> builder.integer(bits << unusedBits >> unusedBits);
            case 84 -> FloatPrecision.FP16.add(FloatPrecision.FP16.fromBits((int) bits), builder);
            case 85 -> FloatPrecision.FP32.add(Float.intBitsToFloat((int) bits), builder);
            case 86 -> FloatPrecision.FP64.add(Double.longBitsToDouble(bits), builder);
            default -> FloatPrecision.BF16.add(FloatPrecision.BF16.fromBits((int) bits), builder);
        }
    }

    private int open(int depth) {
        if (depth > Limits.MAX_DEPTH) {
            throw Limits.tooDeep();
        }
        return builder.begin();
    }

    private Bytes string(int majorType, String problem) {
        int initial = (int) bigEndian(1);
        require(initial >>> 5 == majorType, problem);
        return take(argument(initial));
    }

    private long argument(int initial) {
        int low = initial & 0x1f;
        require(low < 28, "has an item of indefinite length");
        return low < 24 ? low : bigEndian(1 << (low - 24));
    }

    private long bigEndian(int width) {
        requireRemaining(width);
        long number = 0;
        for (int index = 0; index < width; index++) {
            number = number << Byte.SIZE | (source.at(at++) & 0xff);
        }
        return number;
    }

    private Bytes take(long length) {
        requireRemaining(length);
        at += (int) length;
        return source.slice(at - (int) length, at);
    }

    private void requireRemaining(long length) {
        require(length >= 0 && length <= source.length() - at, "ends early");
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException("its CBOR " + problem);
        }
    }
}
