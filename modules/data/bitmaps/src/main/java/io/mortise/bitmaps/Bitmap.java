package io.mortise.bitmaps;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Family;
import io.mortise.api.value.StringValue;

/** A string seen as bits. Past its end it reads as zeros, and a write makes it grow. */
final class Bitmap {
    static final Family FAMILY = Family.of("bitmap", "bitmap");

    /** The most bytes that are read at once, since an engine may have to copy them. */
    static final int CHUNK_BYTES = 1 << 16;

    private final StringValue string;

    Bitmap(StringValue string) {
        this.string = string;
    }

    /** The bitmap at the request's first key. */
    static Bitmap of(Call call) {
        return new Bitmap(call.keyspace().string(call.key(1)));
    }

    /** The length in bytes. */
    long size() {
        return string.size();
    }

    /** Up to 64 bits, as an unsigned number. */
    long get(long offset, int width) {
        long size = size();
        long end = offset + width;
        int first = byteOf(offset);
        int last = byteOf(end - 1);
        Bytes stored = first < size ? string.read(first, (int) Math.min(last + 1L, size) - first) : Bytes.EMPTY;
        long value = 0;
        for (int index = 0; index <= last - first; index++) {
            int mask = mask(first + index, offset, end);
            int bits = index < stored.length() ? stored.at(index) & mask : 0;
            value = value << Integer.bitCount(mask) | bits >> Integer.numberOfTrailingZeros(mask);
        }
        return value;
    }

    /** Stores the value's low bits, and skips the write if they are unchanged. Call {@link #ensureBits} first. */
    void set(long offset, int width, long value) {
        long end = offset + width;
        int first = byteOf(offset);
        Bytes before = string.read(first, byteOf(end - 1) - first + 1);
        byte[] after = before.toArray();
        long rest = value;
        for (int index = after.length - 1; index >= 0; index--) {
            int mask = mask(first + index, offset, end);
            after[index] = (byte) ((after[index] & ~mask) | (rest << Integer.numberOfTrailingZeros(mask) & mask));
            rest >>>= Integer.bitCount(mask);
        }
        if (!before.equalsRange(after, 0, after.length)) {
            string.write(first, Bytes.wrap(after));
        }
    }

    /** Extends the string if necessary, so that it holds that many bits. The number must be at least 1. */
    void ensureBits(long bits) {
        int bytes = byteOf(bits - 1) + 1;
        if (bytes > size()) {
            string.write(bytes, Bytes.EMPTY);
        }
    }

    /** The number of ones in a span that is not empty. */
    long count(BitRange range) {
        int first = byteOf(range.from());
        int last = byteOf(range.to() - 1);
        long ones = Integer.bitCount(within(range, first, 0));
        for (long start = first + 1L; start < last; start += CHUNK_BYTES) {
            ones += BitLoops.countOnes(chunk(start, last));
        }
        return first == last ? ones : ones + Integer.bitCount(within(range, last, 0));
    }

    /** The offset of the first such bit in a span that is not empty, or -1. */
    long find(boolean one, BitRange range) {
        int unwanted = one ? 0 : 0xff;
        int index = byteOf(range.from());
        int last = byteOf(range.to() - 1);
        if (index < last && within(range, index, unwanted) == 0) {
            index = skip((byte) unwanted, index + 1, last);
        }
        int found = within(range, index, unwanted);
        return found == 0 ? -1 : (long) index * Byte.SIZE + Integer.numberOfLeadingZeros(found << 24);
    }

    /**
     * Returns the index of the first byte from {@code from} on that differs from the unwanted byte, or {@code to} if
     * there is none.
     */
    private int skip(byte unwanted, int from, int to) {
        for (long start = from; start < to; start += CHUNK_BYTES) {
            Bytes chunk = chunk(start, to);
            int skipped = BitLoops.countLeading(chunk, unwanted);
            if (skipped < chunk.length()) {
                return (int) start + skipped;
            }
        }
        return to;
    }

    /** Returns the bytes from {@code start} to {@code end}, but at most {@link #CHUNK_BYTES}. */
    Bytes chunk(long start, long end) {
        return string.read((int) start, (int) Math.min(CHUNK_BYTES, end - start));
    }

    /** Returns the bits of the byte at the index that lie in the range and differ from the background byte. */
    private int within(BitRange range, int index, int background) {
        return (string.read(index, 1).at(0) ^ background) & mask(index, range.from(), range.to());
    }

    /**
     * Returns the mask of the byte's bits from {@code from}, inclusive, to {@code to}, exclusive. The range must
     * overlap the byte.
     */
    private static int mask(int index, long from, long to) {
        long start = (long) index * Byte.SIZE;
        return 0xff >> Math.max(from - start, 0) & 0xff << Math.max(start + Byte.SIZE - to, 0);
    }

    private static int byteOf(long offset) {
        return (int) (offset / Byte.SIZE);
    }
}
