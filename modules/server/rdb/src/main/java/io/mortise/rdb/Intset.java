package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import java.io.IOException;

/** The compact set of integers: {@code width:4 count:4 integer...}, all little-endian. */
final class Intset extends PackedReader {

    private final int width;

    Intset(RdbInput input) throws IOException {
        super(input);
        width = (int) input.unsigned(4);
        promised = input.unsigned(4);
        input.check(
                (width == 2 || width == 4 || width == 8)
                        && promised * width == input.unread().length(),
                "An intset does not match its header");
    }

    @Override
    boolean hasNext() {
        return promised > 0;
    }

    @Override
    Bytes element() throws IOException {
        return Bytes.of(input.signed(width));
    }
}
