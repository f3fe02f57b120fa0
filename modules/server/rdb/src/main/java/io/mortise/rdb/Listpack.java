package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import java.io.IOException;

/**
 * The compact form since Redis 7, and of stream entries.
 *
 * <pre>
 * size:4 count:2 (header data back-length)... FF
 *
 * 0iiiiiii            an integer of 7 bits     10llllll            a string of up to 63 bytes
 * 110iiiii iiiiiiii   one of 13 bits           1110llll llllllll   one of up to 4,095
 * F1, F2, F3, F4      of 2, 3, 4, 8 bytes      F0 length:4         a longer one
 * </pre>
 */
final class Listpack extends PackedReader {

    static final int STRING_6 = 0x80;
    static final int INTEGER_13 = 0xC0;
    static final int STRING_12 = 0xE0;
    static final int STRING_32 = 0xF0;
    static final int INTEGER_16 = 0xF1;
    static final int INTEGER_32 = 0xF3;
    static final int INTEGER_64 = 0xF4;

    Listpack(RdbInput input) throws IOException {
        super(input);
        readSize();
        readCount();
    }

    /** How many bytes repeat an element's size behind it, seven bits in each. The bounds are the format's. */
    static int backLengthWidth(long size) {
        return size <= 127 ? 1 : size < 16_383 ? 2 : size < 2_097_151 ? 3 : size < 268_435_455 ? 4 : 5;
    }

    @Override
    Bytes element() throws IOException {
        long start = input.offset();
        Bytes element = content(input.unsignedByte());
        input.bytes(backLengthWidth(input.offset() - start));
        return element;
    }

    private Bytes content(int header) throws IOException {
        if (header < STRING_6) {
            return Bytes.of(header);
        }
        if (header < INTEGER_13) {
            return input.bytes(header - STRING_6);
        }
        if (header < STRING_12) {
            return Bytes.of((header << Byte.SIZE | input.unsignedByte()) << 19 >> 19);
        }
        if (header < STRING_32) {
            return input.bytes((header - STRING_12) << Byte.SIZE | input.unsignedByte());
        }
        if (header == STRING_32) {
            return input.bytes(input.unsigned(4));
        }
        input.check(header <= INTEGER_64, "A listpack element has an unknown form");
        return Bytes.of(input.signed(header == INTEGER_64 ? Long.BYTES : header - INTEGER_16 + 2));
    }
}
