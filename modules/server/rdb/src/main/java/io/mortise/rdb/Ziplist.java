package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import java.io.IOException;

/**
 * The compact form before Redis 7.
 *
 * <pre>
 * size:4 tail:4 count:2 (previous-size header data)... FF
 *
 * previous-size   one byte, or FE and four more
 * header          a length, much as in {@link LengthPrefix}; FE, C0, F0, D0, E0 for an integer of 1, 2, 3, 4, 8 bytes;
 *                 F1 to FD for 0 to 12
 * </pre>
 */
final class Ziplist extends PackedReader {

    Ziplist(RdbInput input) throws IOException {
        super(input);
        readSize();
        input.bytes(4);
        readCount();
    }

    @Override
    Bytes element() throws IOException {
        if (input.unsignedByte() == 0xFE) {
            input.bytes(4);
        }
        if (input.peek() <= LengthPrefix.LENGTH_32) {
            return input.bytes(input.length());
        }
        int header = input.unsignedByte();
        return Bytes.of(
                switch (header) {
                    case 0xFE -> input.signed(1);
                    case 0xC0 -> input.signed(2);
                    case 0xF0 -> input.signed(3);
                    case 0xD0 -> input.signed(4);
                    case 0xE0 -> input.signed(8);
                    default -> {
                        input.check(header >= 0xF1 && header <= 0xFD, "A ziplist element has an unknown form");
                        yield header - 0xF1;
                    }
                });
    }
}
