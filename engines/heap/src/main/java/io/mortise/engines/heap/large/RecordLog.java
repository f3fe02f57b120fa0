package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import java.util.Arrays;
import java.util.BitSet;

/**
 * {@linkplain ElementRecords Records} appended to byte pages, and known by their address.
 *
 * <pre>
 * address:  | page number:23 | offset:13 |
 * </pre>
 *
 * New records go to the head page; a big one gets a page to itself, so compaction never copies it. Room
 * is not reused. Once most of a page is dead, {@link #compact} moves the rest to the head and drops the page. A
 * snapshot therefore needs only a copy of the directory, as long as nothing is {@linkplain #overwrite overwritten}.
 */
final class RecordLog {

    static final int ADDRESS_BITS = 36;

    private static final int OFFSET_BITS = 13;
    private static final int PAGE_BYTES = 1 << OFFSET_BITS;
    private static final int MAX_PAGES = 1 << (ADDRESS_BITS - OFFSET_BITS);
    private static final int PAGE_OVERHEAD = 32;
    private static final int NO_HEAD = -1;
    private static final int MOVED_TOGETHER = 16;
    private static final int TOUCHED_BYTES = 31;
    private static final byte[] NO_PAGE = {};

    /** Less waste than this is not worth a copy. */
    private static final int TOLERATED_WASTE = 128;

    /** A log smaller than this grows its head in steps, since an empty page would be much of its size. */
    private static final int SMALL_LOG_BYTES = 16 * PAGE_BYTES;

    private final BitSet taken = new BitSet();
    private final BitSet sparse = new BitSet();
    private byte[][] pages = {};
    private int[] filled = {};
    private int[] live = {};
    private int head = NO_HEAD;
    private long bytesUsed;

    /** Takes what {@link #touch} reads, so that the compiler keeps the read. */
    @SuppressWarnings("UnusedVariable")
    private int touched;

    /** Is told that a record has a new address. Both addresses can be read during the call. */
    interface MoveListener {
        void moved(long from, long to);

        /** Is told of the records that are about to move, whose addresses are the first in the array. */
        void willMove(long[] addresses, int count);
    }

    /** A log that can only be read. */
    RecordLog snapshot() {
        RecordLog snapshot = new RecordLog();
        snapshot.pages = pages.clone();
        return snapshot;
    }

    long bytesUsed() {
        return bytesUsed;
    }

    /** The size of the records that have not been released. */
    long liveBytes() {
        return taken.stream().mapToLong(number -> live[number]).sum();
    }

    /** Reads the start of the record, to bring it into the cache. */
    void touch(long address) {
        byte[] page = page(address);
        touched += page[offset(address)] + page[Math.min(offset(address) + TOUCHED_BYTES, page.length - 1)];
    }

    Bytes key(long address) {
        return ElementRecords.key(page(address), offset(address));
    }

    Bytes value(long address) {
        return ElementRecords.value(page(address), offset(address));
    }

    long number(long address) {
        return ElementRecords.number(page(address), offset(address));
    }

    long append(Bytes key, Bytes value, long number) {
        long address = allocate(ElementRecords.sizeFor(key, value, number));
        ElementRecords.write(page(address), offset(address), key, value, number);
        return address;
    }

    /** Changes a record where it is, and tells whether that was possible. */
    boolean overwrite(long address, Bytes value, long number) {
        return ElementRecords.overwrite(page(address), offset(address), value, number);
    }

    /** Frees a record. It can still be read until the next {@link #compact}. */
    void release(long address) {
        int number = pageNumber(address);
        ElementRecords.markDead(pages[number], offset(address));
        live[number] -= ElementRecords.size(pages[number], offset(address));
        int dead = filled[number] - live[number];
        if (dead > live[number] && (dead > TOLERATED_WASTE || number != head)) {
            sparse.set(number);
        }
    }

    /** Empties the pages that releases have left sparse: at most one page for each release since the last call. */
    void compact(MoveListener listener) {
        if (sparse.isEmpty()) {
            return;
        }
        if (head != NO_HEAD && sparse.get(head)) {
            head = NO_HEAD;
        }
        for (int number = sparse.length() - 1; number >= 0; number = sparse.previousSetBit(number)) {
            evacuate(number, listener);
            sparse.clear(number);
        }
        if (taken.length() < pages.length / 4) {
            resizeDirectory(taken.length() * 2);
        }
    }

    private void evacuate(int number, MoveListener listener) {
        byte[] page = pages[number];
        long[] group = new long[MOVED_TOGETHER];
        for (int offset = 0; live[number] > 0; ) {
            int count = 0;
            for (; count < group.length && offset < filled[number]; offset += ElementRecords.size(page, offset)) {
                group[count] = address(number, offset);
                count += ElementRecords.isDead(page, offset) ? 0 : 1;
            }
            listener.willMove(group, count);
            for (int index = 0; index < count; index++) {
                int size = ElementRecords.size(page, offset(group[index]));
                long target = allocate(size);
                System.arraycopy(page, offset(group[index]), page(target), offset(target), size);
                live[number] -= size;
                listener.moved(group[index], target);
            }
        }
        bytesUsed -= page.length + PAGE_OVERHEAD;
        pages[number] = NO_PAGE;
        taken.clear(number);
    }

    private long allocate(int size) {
        int number = size > PAGE_BYTES / 2 ? openPage(size) : headWithRoom(size);
        int offset = filled[number];
        filled[number] += size;
        live[number] += size;
        return address(number, offset);
    }

    private int headWithRoom(int size) {
        if (head != NO_HEAD && filled[head] + size > PAGE_BYTES) {
            if (pages[head].length - filled[head] > TOLERATED_WASTE) {
                resizeHead(filled[head]);
            }
            head = NO_HEAD;
        }
        if (head == NO_HEAD) {
            head = openPage(headCapacity(size));
        } else if (filled[head] + size > pages[head].length) {
            resizeHead(headCapacity(filled[head] + size));
        }
        return head;
    }

    private int headCapacity(int needed) {
        long room = bytesUsed < SMALL_LOG_BYTES ? bytesUsed / 8 + TOLERATED_WASTE : PAGE_BYTES;
        return (int) Math.min(needed + room, PAGE_BYTES);
    }

    private void resizeHead(int capacity) {
        byte[] resized = Arrays.copyOf(pages[head], capacity);
        bytesUsed += capacity - pages[head].length;
        pages[head] = resized;
    }

    private int openPage(int capacity) {
        int number = taken.nextClearBit(0);
        if (number == MAX_PAGES) {
            throw new IllegalStateException("a collection cannot have more than " + MAX_PAGES + " pages");
        }
        if (number == pages.length) {
            resizeDirectory(number + number / 2 + 2);
        }
        pages[number] = new byte[capacity];
        filled[number] = 0;
        taken.set(number);
        bytesUsed += capacity + PAGE_OVERHEAD;
        return number;
    }

    private void resizeDirectory(int length) {
        pages = Arrays.copyOf(pages, length);
        filled = Arrays.copyOf(filled, length);
        live = Arrays.copyOf(live, length);
    }

    private byte[] page(long address) {
        return pages[pageNumber(address)];
    }

    private static long address(int pageNumber, int offset) {
        return (long) pageNumber << OFFSET_BITS | offset;
    }

    private static int pageNumber(long address) {
        return (int) (address >>> OFFSET_BITS);
    }

    private static int offset(long address) {
        return (int) address & (PAGE_BYTES - 1);
    }
}
