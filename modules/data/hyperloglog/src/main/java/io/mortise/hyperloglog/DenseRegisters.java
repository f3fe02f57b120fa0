package io.mortise.hyperloglog;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StringValue;

/**
 * Registers of six bits each, from the low bits up, so that three bytes hold four.
 *
 * <pre>
 * byte 0     byte 1     byte 2
 * bbaaaaaa   ccccbbbb   ddddddcc
 * </pre>
 */
final class DenseRegisters {
    private static final int BITS = 6;
    private static final int MASK = (1 << BITS) - 1;
    private static final int GROUP_BYTES = 3;
    private static final int GROUP_SIZE = 4;

    static final int BYTES = Registers.COUNT / GROUP_SIZE * GROUP_BYTES;

    private DenseRegisters() {}

    /** Raises one of the registers that begin at {@code start}, and returns whether it was lower. */
    static boolean raise(StringValue string, int start, int index, int rank) {
        int offset = start + index / GROUP_SIZE * GROUP_BYTES;
        int shift = index % GROUP_SIZE * BITS;
        int group = group(string.read(offset, GROUP_BYTES), 0);
        if ((group >> shift & MASK) >= rank) {
            return false;
        }
        byte[] changed = new byte[GROUP_BYTES];
        putGroup(changed, 0, (group & ~(MASK << shift)) | rank << shift);
        string.write(offset, Bytes.wrap(changed));
        return true;
    }

    static void addTo(Registers union, Bytes packed) {
        for (int offset = 0, index = 0; offset < BYTES; offset += GROUP_BYTES) {
            int group = group(packed, offset);
            for (int member = 0; member < GROUP_SIZE; member++) {
                union.raise(index++, group >> (member * BITS) & MASK);
            }
        }
    }

    static Bytes pack(Registers registers) {
        byte[] packed = new byte[BYTES];
        for (int offset = 0, index = 0; offset < BYTES; offset += GROUP_BYTES) {
            int group = 0;
            for (int member = 0; member < GROUP_SIZE; member++) {
                group |= registers.get(index++) << (member * BITS);
            }
            putGroup(packed, offset, group);
        }
        return Bytes.wrap(packed);
    }

    private static int group(Bytes packed, int offset) {
        return (packed.at(offset) & 0xff) | (packed.at(offset + 1) & 0xff) << 8 | (packed.at(offset + 2) & 0xff) << 16;
    }

    private static void putGroup(byte[] packed, int offset, int group) {
        packed[offset] = (byte) group;
        packed[offset + 1] = (byte) (group >> 8);
        packed[offset + 2] = (byte) (group >> 16);
    }
}
