package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One field of a {@link LargeMap} with its value. The value is cut into pages, so that a write during a snapshot copies
 * only the pages that it touches. Every page but the last is full, and most values have only one.
 */
final class MapField {

    private static final int PAGE_SHIFT = 14;
    private static final int PAGE_BYTES = 1 << PAGE_SHIFT;
    private static final int CACHE_LINE_BYTES = 64;
    private static final int TOUCHED_BYTES = 1024;
    private static final byte[] NO_BYTES = {};
    private static final byte[][] NO_PAGES = {};

    /** This object, the field's view, the headers of both arrays, and its slots in the tree and the {@link FieldCache}. */
    private static final int OVERHEAD = 140;

    final Bytes field;
    final int generation;

    /** See {@link FieldCache#tailOf}. */
    final long tail;

    private byte[] firstPage = NO_BYTES;
    private byte[][] laterPages = NO_PAGES;
    private int length;

    /** The pages that a frozen view reads too, or null if there are none. */
    private @Nullable BitSet sharedPages;

    /** A field with an empty value. It keeps the given bytes. */
    MapField(Bytes field, int generation) {
        this.field = field;
        this.tail = FieldCache.tailOf(field);
        this.generation = generation;
    }

    /** A copy that can be written without changing this field. */
    MapField fork(int laterGeneration) {
        MapField copy = new MapField(field, laterGeneration);
        copy.firstPage = firstPage;
        copy.laterPages = laterPages.clone();
        copy.length = length;
        copy.sharedPages = new BitSet();
        copy.sharedPages.set(0, laterPages.length + 1);
        return copy;
    }

    int length() {
        return length;
    }

    boolean hasSeveralPages() {
        return laterPages.length > 0;
    }

    long bytesUsed() {
        return (long) OVERHEAD + field.length() + length;
    }

    /** Loads the start of the value into the processor's cache, and returns a number that depends on it. */
    int touch() {
        int loaded = 0;
        for (int offset = 0; offset < Math.min(firstPage.length, TOUCHED_BYTES); offset += CACHE_LINE_BYTES) {
            loaded += firstPage[offset];
        }
        return loaded;
    }

    Bytes value() {
        return read(0, length);
    }

    /** A range within one page is a view, and any other is a copy. */
    Bytes read(int offset, int count) {
        Objects.checkFromIndexSize(offset, count, length);
        if (count <= PAGE_BYTES - within(offset)) {
            return count == 0 ? Bytes.EMPTY : Bytes.wrap(page(offset >>> PAGE_SHIFT), within(offset), count);
        }
        byte[] copy = new byte[count];
        for (int done = 0, part; done < count; done += part) {
            part = Math.min(count - done, PAGE_BYTES - within(offset + done));
            System.arraycopy(page((offset + done) >>> PAGE_SHIFT), within(offset + done), copy, done, part);
        }
        return Bytes.wrap(copy);
    }

    void write(int offset, Bytes bytes) {
        int end = Math.addExact(offset, bytes.length());
        if (end > length) {
            grow(end);
        }
        for (int done = 0, part; done < bytes.length(); done += part) {
            part = Math.min(bytes.length() - done, PAGE_BYTES - within(offset + done));
            byte[] page = writablePage((offset + done) >>> PAGE_SHIFT);
            System.arraycopy(bytes.array(), bytes.offset() + done, page, within(offset + done), part);
        }
    }

    boolean hasBits(long[] bits) {
        // No branch depends on the bytes, so the processor waits for all their cache misses at once.
        int missing = 0;
        for (long bit : bits) {
            int offset = offsetOf(bit);
            missing |= ~page(offset >>> PAGE_SHIFT)[within(offset)] & (1 << (bit & 7));
        }
        return missing == 0;
    }

    void setBits(long[] bits) {
        for (long bit : bits) {
            int offset = offsetOf(bit);
            writablePage(offset >>> PAGE_SHIFT)[within(offset)] |= (byte) (1 << (bit & 7));
        }
    }

    private int offsetOf(long bit) {
        return Objects.checkIndex(Math.toIntExact(bit >>> 3), length);
    }

    private void grow(int newLength) {
        int oldLast = laterPages.length;
        int last = (newLength - 1) >>> PAGE_SHIFT;
        if (last > oldLast) {
            laterPages = Arrays.copyOf(laterPages, last);
        }
        for (int index = oldLast; index <= last; index++) {
            int size = index < last ? PAGE_BYTES : within(newLength - 1) + 1;
            setPage(index, index == oldLast ? Arrays.copyOf(page(index), size) : new byte[size]);
        }
        length = newLength;
    }

    private byte[] writablePage(int index) {
        if (sharedPages != null && sharedPages.get(index)) {
            setPage(index, page(index).clone());
        }
        return page(index);
    }

    private byte[] page(int index) {
        return index == 0 ? firstPage : laterPages[index - 1];
    }

    private void setPage(int index, byte[] page) {
        if (index == 0) {
            firstPage = page;
        } else {
            laterPages[index - 1] = page;
        }
        if (sharedPages != null) {
            sharedPages.clear(index);
        }
    }

    private static int within(int offset) {
        return offset & (PAGE_BYTES - 1);
    }
}
