package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import java.io.IOException;

/**
 * The compact hash before Redis 2.6.
 *
 * <pre>
 * count:1 (length field length spare:1 value spare-bytes)... FF
 *
 * length   one byte, or FE and four more
 * </pre>
 */
final class Zipmap extends PackedReader {

    private static final int LONG_FORM = 0xFE;

    private boolean atValue;

    Zipmap(RdbInput input) throws IOException {
        super(input);
        int pairs = input.unsignedByte();
        promised = pairs < LONG_FORM ? 2L * pairs : -1;
    }

    @Override
    Bytes element() throws IOException {
        int first = input.unsignedByte();
        long length = first < LONG_FORM ? first : input.unsigned(4);
        int spare = atValue ? input.unsignedByte() : 0;
        Bytes element = input.bytes(length);
        input.bytes(spare);
        atValue = !atValue;
        return element;
    }
}
