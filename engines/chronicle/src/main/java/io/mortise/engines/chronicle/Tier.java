package io.mortise.engines.chronicle;

import net.openhft.chronicle.core.UnsafeMemory;
import net.openhft.chronicle.hash.impl.CompactOffHeapLinearHashTable;
import net.openhft.chronicle.hash.impl.VanillaChronicleHash;

/**
 * The memory of one segment, read in place as Chronicle Map's specification lays it out. A query through the map takes
 * a lock that is shared between processes and sets up a context, which costs several times the look-up itself, and it
 * cannot be prefetched. Whatever allocates or frees still goes through the map.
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
    private static final int LOW_BITS = 7;
    private static final int MORE = 1 << LOW_BITS;

    /** A key's record with a small value ends within this many bytes. */
    private static final int PREFETCHED_BYTES = 96;

    private final CompactOffHeapLinearHashTable table;
    private final long slots;
    private final long entries;

    Tier(VanillaChronicleHash<?, ?, ?, ?> map, int segment) {
        table = map.hashLookup;
        slots = map.segmentBaseAddr(segment);
        entries = slots
                + map.tierHashLookupOuterSize
                + VanillaChronicleHash.TIER_COUNTERS_AREA_SIZE
                + map.tierFreeListOuterSize
                + map.tierEntrySpaceInnerOffset;
    }

    /** The address of the key's entry, or {@link #ABSENT}. A key is its own hash within the segment. */
    long find(long key) {
        long part = table.maskUnsetKey(key);
        for (long place = table.hlPos(part); ; place = table.step(place)) {
            long slot = table.readEntry(slots, place);
            if (table.empty(slot)) {
                return ABSENT;
            }
            if (table.key(slot) == part && MEMORY.readLong(entryOf(slot)) == key) {
                return entryOf(slot);
            }
        }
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

    private long entryOf(long slot) {
        return entries + table.value(slot) * MapSegment.CHUNK_BYTES;
    }

    private static long recordOf(long entry, int length) {
        return entry + Long.BYTES + (length < MORE ? 1 : 2);
    }
}
