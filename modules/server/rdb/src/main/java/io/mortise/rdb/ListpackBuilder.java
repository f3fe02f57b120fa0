package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Builds a {@link Listpack}. */
final class ListpackBuilder {

    private static final int HEADER_SIZE = 6;

    private final ByteArrayOutputStream elements = new ByteArrayOutputStream();
    private long count;

    void add(long number) {
        int start = elements.size();
        if (number >>> 7 == 0) {
            elements.write((int) number);
        } else if (number >= -4096 && number < 4096) {
            elements.write(Listpack.INTEGER_13 | ((int) (number >> Byte.SIZE) & 0x1F));
            elements.write((int) number);
        } else if (number == (short) number) {
            write(Listpack.INTEGER_16, number, Short.BYTES);
        } else if (number == (int) number) {
            write(Listpack.INTEGER_32, number, Integer.BYTES);
        } else {
            write(Listpack.INTEGER_64, number, Long.BYTES);
        }
        endElement(start);
    }

    void add(Bytes string) {
        int start = elements.size();
        int length = string.length();
        if (length < 64) {
            elements.write(Listpack.STRING_6 | length);
        } else if (length < 4096) {
            write(Listpack.STRING_12 | length >> Byte.SIZE, length, 1);
        } else {
            write(Listpack.STRING_32, length, Integer.BYTES);
        }
        elements.write(string.array(), string.offset(), length);
        endElement(start);
    }

    /** The listpack of these elements followed by the other's. */
    Bytes buildWith(ListpackBuilder other) {
        int size = HEADER_SIZE + elements.size() + other.elements.size() + 1;
        return Bytes.wrap(ByteBuffer.allocate(size)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(size)
                .putShort((short) Math.min(count + other.count, PackedReader.UNCOUNTED))
                .put(elements.toByteArray())
                .put(other.elements.toByteArray())
                .put((byte) PackedReader.END)
                .array());
    }

    private void write(int header, long number, int width) {
        elements.write(header);
        for (int index = 0; index < width; index++) {
            elements.write((int) (number >>> (Byte.SIZE * index)));
        }
    }

    private void endElement(int start) {
        int size = elements.size() - start;
        int width = Listpack.backLengthWidth(size);
        for (int group = width - 1; group >= 0; group--) {
            elements.write(((size >>> (7 * group)) & 0x7F) | (group == width - 1 ? 0 : 0x80));
        }
        count++;
    }
}
