package io.mortise.hyperloglog;

import io.mortise.api.bytes.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Austin Appleby's MurmurHash64A, with the seed that Redis's format prescribes. */
final class MurmurHash {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long SEED = 0xadc83b19L;
    private static final long MULTIPLIER = 0xc6a4a7935bd1e995L;
    private static final int SHIFT = 47;

    private MurmurHash() {}

    static long hash(Bytes element) {
        byte[] array = element.array();
        int position = element.offset();
        int end = position + element.length();
        long hash = SEED ^ (element.length() * MULTIPLIER);
        for (; end - position >= Long.BYTES; position += Long.BYTES) {
            long word = (long) WORDS.get(array, position);
            hash = (hash ^ (fold(word * MULTIPLIER) * MULTIPLIER)) * MULTIPLIER;
        }
        if (position < end) {
            for (int shift = 0; position < end; position++, shift += Byte.SIZE) {
                hash ^= (array[position] & 0xffL) << shift;
            }
            hash *= MULTIPLIER;
        }
        return fold(fold(hash) * MULTIPLIER);
    }

    private static long fold(long word) {
        return word ^ (word >>> SHIFT);
    }
}
