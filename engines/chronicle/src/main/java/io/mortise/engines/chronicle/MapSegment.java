package io.mortise.engines.chronicle;

import io.mortise.engines.paged.RecordStore;
import java.util.ArrayList;
import java.util.List;
import net.openhft.chronicle.hash.impl.VanillaChronicleHash;
import net.openhft.chronicle.map.ChronicleMap;
import net.openhft.chronicle.map.ExternalMapQueryContext;
import net.openhft.chronicle.map.MapEntry;
import org.jspecify.annotations.Nullable;

/** One segment of a map, which holds the records of one {@link HashRange}. Its callers synchronize on it. */
final class MapSegment {

    /** A record that was taken out of a segment in order to be stored again. */
    record MovedRecord(long key, byte[] record) {}

    static final int CHUNK_BYTES = 16;
    static final int CHUNKS = 16_384;

    /** Gives a table of 8,192 four-byte slots, which Chronicle fills to four fifths. */
    static final int ENTRIES = 5_000;

    /** A segment's share of its file, rounded up: the chunks, the table and the list of free chunks. */
    static final int FILE_BYTES = CHUNKS * CHUNK_BYTES + (36 << 10);

    /** A key, and the longest form of a record's length. */
    private static final int ENTRY_OVERHEAD = Long.BYTES + 2;

    /** Entries below this size run out of slots before they run out of chunks. */
    private static final int MIN_ENTRY_BYTES = 3 * CHUNK_BYTES;

    private static final int CROWDED_BYTES = CHUNKS * CHUNK_BYTES * 3 / 4 - RecordStore.MAX_RECORD;

    /** A segment that cannot be split is packed up to this many bytes. */
    private static final int PACKED_BYTES = CHUNKS * CHUNK_BYTES * 15 / 16;

    private final ChronicleMap<PlacedKey, byte[]> map;
    private final int index;
    private final int indexBits;
    private final Tier tier;
    private boolean closed;
    private HashRange range = HashRange.ALL;
    private int usedBytes;

    MapSegment(ChronicleMap<PlacedKey, byte[]> map, int index) {
        this.map = map;
        this.index = index;
        this.indexBits = Integer.numberOfTrailingZeros(map.segments());
        this.tier = new Tier((VanillaChronicleHash<?, ?, ?, ?>) map, index);
    }

    HashRange range() {
        return range;
    }

    /** About how many bytes the records take. */
    int usedBytes() {
        return usedBytes;
    }

    void assign(HashRange range, int usedBytes) {
        this.range = range;
        this.usedBytes = usedBytes;
    }

    /** Whether packing the records together would gain too little. */
    boolean isCrowded() {
        return usedBytes > CROWDED_BYTES;
    }

    byte @Nullable [] get(long key) {
        long entry = find(key);
        return entry == Tier.ABSENT ? null : tier.read(entry);
    }

    /** For prefetching, which needs no monitor. */
    Tier tier() {
        return tier;
    }

    /** Refuses all further use, before the map's memory goes. */
    synchronized void close() {
        closed = true;
    }

    /** Adds or replaces a record. If it does not fit, the answer is false and the old record is gone. */
    boolean offer(long key, byte[] record) {
        long entry = find(key);
        if (entry != Tier.ABSENT && tier.length(entry) == record.length) {
            tier.overwrite(entry, record);
            return true;
        }
        if (entry != Tier.ABSENT) {
            remove(key);
        }
        return insert(key, record);
    }

    /** Gathers the free chunks, and adds an absent record that then fits. If it would not, nothing changes. */
    boolean packAndOffer(long key, byte[] record) {
        if (usedBytes + entryBytes(record.length) > PACKED_BYTES) {
            return false;
        }
        drain().forEach(moved -> add(moved.key(), moved.record()));
        add(key, record);
        return true;
    }

    /** Adds a record that is known to be absent, and to fit. */
    void add(long key, byte[] record) {
        if (!insert(key, record)) {
            throw new IllegalStateException("a segment has no room for a record of " + record.length + " bytes");
        }
    }

    void remove(long key) {
        try (ExternalMapQueryContext<PlacedKey, byte[], ?> query = map.queryContext(place(key))) {
            query.writeLock().lock();
            MapEntry<PlacedKey, byte[]> entry = query.entry();
            if (entry != null) {
                usedBytes -= entryBytes(entry.value().size());
                entry.doRemove();
            }
        }
    }

    /** Takes all records out. */
    List<MovedRecord> drain() {
        List<MovedRecord> records = new ArrayList<>();
        tier.forEach(entry -> records.add(new MovedRecord(tier.key(entry), tier.read(entry))));
        tier.clear();
        usedBytes = 0;
        return records;
    }

    private boolean insert(long key, byte[] record) {
        boolean inserted = tier.insert(key, record);
        usedBytes += inserted ? entryBytes(record.length) : 0;
        return inserted;
    }

    private long find(long key) {
        if (closed) {
            throw new IllegalStateException("the store is closed");
        }
        return tier.find(key);
    }

    private PlacedKey place(long key) {
        return new PlacedKey(key, (key << indexBits) | index);
    }

    private static int entryBytes(long length) {
        return Math.max(MIN_ENTRY_BYTES, ((int) length + ENTRY_OVERHEAD + CHUNK_BYTES - 1) & -CHUNK_BYTES);
    }
}
