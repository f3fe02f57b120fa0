package io.mortise.bitmaps;

import io.mortise.api.bytes.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The inner loops of the bitmap commands, which process 64 bits at a time. */
final class BitLoops {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final int STRIDE = 4 * Long.BYTES;

    private BitLoops() {}

    /** Four sums let the processor count four words at once, which beats what Java 17 makes of a plain loop. */
    static int countOnes(Bytes chunk) {
        byte[] array = chunk.array();
        int position = chunk.offset();
        int end = position + chunk.length();
        int first = 0;
        int second = 0;
        int third = 0;
        int fourth = 0;
        for (; position < end - (STRIDE - 1); position += STRIDE) {
            first += Long.bitCount(word(array, position));
            second += Long.bitCount(word(array, position + Long.BYTES));
            third += Long.bitCount(word(array, position + 2 * Long.BYTES));
            fourth += Long.bitCount(word(array, position + 3 * Long.BYTES));
        }
        for (; position < end; position++) {
            first += Integer.bitCount(array[position] & 0xff);
        }
        return first + second + third + fourth;
    }

    /** Returns how many bytes at the start of the chunk equal the filler. The chunk must not be empty. */
    static int countLeading(Bytes chunk, byte filler) {
        if (chunk.at(0) != filler) {
            return 0;
        }
        // The run lasts while each byte equals the next, and the JDK compares arrays with vector instructions.
        int from = chunk.offset();
        int to = from + chunk.length();
        int differing = Arrays.mismatch(chunk.array(), from, to - 1, chunk.array(), from + 1, to);
        return differing < 0 ? chunk.length() : differing + 1;
    }

    /** Combines the chunk into the target from the offset on. */
    static void combine(BitOperator operation, Bytes chunk, byte[] target, int offset) {
        int index = 0;
        for (; index < chunk.length() - (Long.BYTES - 1); index += Long.BYTES) {
            long combined = operation.apply(word(target, offset + index), word(chunk.array(), chunk.offset() + index));
            WORDS.set(target, offset + index, combined);
        }
        for (; index < chunk.length(); index++) {
            target[offset + index] = (byte) operation.apply(target[offset + index], chunk.at(index));
        }
    }

    /**
     * Combines the chunk into the target from the offset on, which then has the bits that occurred exactly once so far.
     *
     * @param seen the bits that have occurred at all, from the chunk's start on
     */
    static void combineSingles(Bytes chunk, byte[] seen, byte[] target, int offset) {
        int index = 0;
        for (; index < chunk.length() - (Long.BYTES - 1); index += Long.BYTES) {
            long source = word(chunk.array(), chunk.offset() + index);
            long earlier = word(seen, index);
            WORDS.set(target, offset + index, singles(word(target, offset + index), earlier, source));
            WORDS.set(seen, index, earlier | source);
        }
        for (; index < chunk.length(); index++) {
            target[offset + index] = (byte) singles(target[offset + index], seen[index], chunk.at(index));
            seen[index] |= chunk.at(index);
        }
    }

    private static long singles(long result, long seen, long source) {
        return (result & ~source) | (source & ~seen);
    }

    private static long word(byte[] array, int position) {
        return (long) WORDS.get(array, position);
    }
}
