package io.mortise.engines.chronicle;

import java.util.function.LongConsumer;
import net.openhft.chronicle.algo.bitset.BitSetFrame;
import net.openhft.chronicle.algo.bitset.SingleThreadedFlatBitSetFrame;
import net.openhft.chronicle.algo.bytes.Access;
import net.openhft.chronicle.core.UnsafeMemory;
import net.openhft.chronicle.hash.impl.BigSegmentHeader;
import net.openhft.chronicle.hash.impl.CompactOffHeapLinearHashTable;
import net.openhft.chronicle.hash.impl.VanillaChronicleHash;

/**
 * The memory of one segment, used in place as Chronicle Map's specification lays it out. A query through the map takes
 * a lock that is shared between processes and sets up a context, which costs several times the look-up or the insertion
 * itself, and it cannot be prefetched. Removals still go through the map.
 *
 * <pre>
 * tier:   | table of slots | counters | free chunks | entries, in chunks |
 * slot:   | part of the hash | the entry's first chunk |
 * entry:  | key: 8 | the record's length, 7 bits to a byte | record |
 * </pre>
 *
 * <p>The map must be open, or the process ends. Only {@link #touchSlot} and {@link #touchEntry} may race with a writer.
 */
final class Tier {

    static final long ABSENT = 0;

    private static final UnsafeMemory MEMORY = UnsafeMemory.MEMORY;
    private static final BigSegmentHeader HEADER = BigSegmentHeader.INSTANCE;
    private static final BitSetFrame FREE_LIST = new SingleThreadedFlatBitSetFrame(MapSegment.CHUNKS);
    private static final Access<Object> NATIVE = Access.nativeAccess();
    private static final int LOW_BITS = 7;
    private static final int MORE = 1 << LOW_BITS;

    /** A key's record with a small value ends within this many bytes. */
    private static final int PREFETCHED_BYTES = 96;

    private final CompactOffHeapLinearHashTable table;
    private final long header;
    private final long slots;
    private final long slotBytes;
    private final long maxEntries;
    private final long freeList;
    private final long entries;

    /** Where the search for free chunks starts. Starting at the lowest would pass the same small gaps again and again. */
    private long nextChunk;

    Tier(VanillaChronicleHash<?, ?, ?, ?> map, int segment) {
        table = map.hashLookup;
        header = map.segmentHeaderAddress(segment);
        slots = map.segmentBaseAddr(segment);
        slotBytes = map.tierHashLookupCapacity * map.tierHashLookupSlotSize;
        maxEntries = map.maxEntriesPerHashLookup;
        freeList = slots + map.tierHashLookupOuterSize + VanillaChronicleHash.TIER_COUNTERS_AREA_SIZE;
        entries = freeList + map.tierFreeListOuterSize + map.tierEntrySpaceInnerOffset;
    }

    /** The address of the key's entry, or {@link #ABSENT}. A key is its own hash within the segment. */
    long find(long key) {
        long part = table.maskUnsetKey(key);
        for (long place = table.hlPos(part); ; place = table.step(place)) {
            long slot = table.readEntry(slots, place);
            if (table.empty(slot)) {
                return ABSENT;
            }
            if (table.key(slot) == part && key(entryOf(slot)) == key) {
                return entryOf(slot);
            }
        }
    }

    long key(long entry) {
        return MEMORY.readLong(entry);
    }

    int length(long entry) {
        int low = MEMORY.readByte(entry + Long.BYTES);
        return low >= 0 ? low : (low & (MORE - 1)) | MEMORY.readByte(entry + Long.BYTES + 1) << LOW_BITS;
    }

    byte[] read(long entry) {
        byte[] record = new byte[length(entry)];
        MEMORY.readBytes(recordOf(entry, record.length), record, 0, record.length);
        return record;
    }

    /** Replaces the entry's record with one of the same length. */
    void overwrite(long entry, byte[] record) {
        MEMORY.writeBytes(recordOf(entry, record.length), record, 0, record.length);
    }

    /** Adds an entry for a key that has none. Returns false if there is no room. */
    boolean insert(long key, byte[] record) {
        long count = HEADER.entries(header);
        long chunk = count < maxEntries ? allocate(recordOf(0, record.length) + record.length) : BitSetFrame.NOT_FOUND;
        if (chunk == BitSetFrame.NOT_FOUND) {
            return false;
        }
        long entry = entries + chunk * MapSegment.CHUNK_BYTES;
        MEMORY.writeLong(entry, key);
        writeLength(entry, record.length);
        overwrite(entry, record);
        long part = table.maskUnsetKey(key);
        long place = table.hlPos(part);
        while (!table.empty(table.readEntry(slots, place))) {
            place = table.step(place);
        }
        table.writeEntry(slots, place, table.entry(part, chunk));
        HEADER.entries(header, count + 1);
        return true;
    }

    /** Visits the address of each entry. */
    void forEach(LongConsumer visitor) {
        long place = 0;
        do {
            long slot = table.readEntry(slots, place);
            if (!table.empty(slot)) {
                visitor.accept(entryOf(slot));
            }
            place = table.step(place);
        } while (place != 0);
    }

    /** Removes all entries. */
    void clear() {
        MEMORY.setMemory(slots, slotBytes, (byte) 0);
        FREE_LIST.clearAll(NATIVE, null, freeList);
        HEADER.entries(header, 0);
        HEADER.lowestPossiblyFreeChunk(header, 0);
        nextChunk = 0;
    }

    /** Loads the slot where a search for the key starts, and returns a number that depends on it. */
    long touchSlot(long key) {
        return table.readEntry(slots, table.hlPos(table.maskUnsetKey(key)));
    }

    /** Loads the start of the entry that is probably the key's, and returns a number that depends on it. */
    long touchEntry(long key) {
        long part = table.maskUnsetKey(key);
        long place = table.hlPos(part);
        long slot = table.readEntry(slots, place);
        while (!table.empty(slot) && table.key(slot) != part) {
            place = table.step(place);
            slot = table.readEntry(slots, place);
        }
        long first = Math.min(entryOf(slot), entries + MapSegment.CHUNKS * MapSegment.CHUNK_BYTES - PREFETCHED_BYTES);
        return (long) MEMORY.readByte(first)
                + MEMORY.readByte(first + PREFETCHED_BYTES / 2)
                + MEMORY.readByte(first + PREFETCHED_BYTES - 1);
    }

    /** Takes neighbouring free chunks for that many bytes, and returns the first, or {@link BitSetFrame#NOT_FOUND}. */
    private long allocate(long bytes) {
        int chunks = (int) ((bytes + MapSegment.CHUNK_BYTES - 1) / MapSegment.CHUNK_BYTES);
        long first = FREE_LIST.setNextNContinuousClearBits(NATIVE, null, freeList, nextChunk, chunks);
        if (first == BitSetFrame.NOT_FOUND) {
            first = FREE_LIST.setNextNContinuousClearBits(NATIVE, null, freeList, 0, chunks);
        }
        nextChunk = first == BitSetFrame.NOT_FOUND ? 0 : first + chunks;
        return first;
    }

    private static void writeLength(long entry, int length) {
        if (length < MORE) {
            MEMORY.writeByte(entry + Long.BYTES, (byte) length);
        } else {
            MEMORY.writeByte(entry + Long.BYTES, (byte) (length | MORE));
            MEMORY.writeByte(entry + Long.BYTES + 1, (byte) (length >>> LOW_BITS));
        }
    }

    private long entryOf(long slot) {
        return entries + table.value(slot) * MapSegment.CHUNK_BYTES;
    }

    private static long recordOf(long entry, int length) {
        return entry + Long.BYTES + (length < MORE ? 1 : 2);
    }
}
