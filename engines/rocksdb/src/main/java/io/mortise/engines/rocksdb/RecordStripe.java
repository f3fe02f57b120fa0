package io.mortise.engines.rocksdb;

import com.carrotsearch.hppc.BitMixer;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.cursors.LongObjectCursor;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the Java heap holds of one part of a store's records: the changes that are not in the files yet, and a cache of
 * what was read from them. Thread-safe.
 *
 * <p>The cache has two generations. A record that is used moves to the recent one, and the older one is dropped as a
 * whole. A change hides the cached record until it is written, and then takes its place in the cache.
 */
final class RecordStripe {

    /** Stands for a record that is known not to exist. */
    static final byte[] ABSENT = new byte[0];

    /** About what the heap needs for a record besides its bytes. */
    private static final int OVERHEAD = 48;

    private final HeapBudget budget;

    /** The changes that wait for the writer, newest first. */
    private List<Changes> frozen = List.of();

    private Changes open = new Changes();
    private volatile LongObjectHashMap<byte[]> recent = new LongObjectHashMap<>();
    private LongObjectHashMap<byte[]> older = new LongObjectHashMap<>();

    /** Counts the times that changes have reached the files, after which what was read before may be out of date. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    private volatile int writes;

    RecordStripe(HeapBudget budget) {
        this.budget = budget;
    }

    /** The record, or {@link #ABSENT}, or null if only the files can tell. */
    synchronized byte @Nullable [] find(long id) {
        byte[] record = open.records.get(id);
        for (int index = 0; record == null && index < frozen.size(); index++) {
            record = frozen.get(index).records.get(id);
        }
        if (record == null) {
            record = recent.get(id);
        }
        if (record == null && (record = older.get(id)) != null) {
            cache(id, record, writes);
        }
        return record;
    }

    /**
     * Loads the slots where {@link #find} will look first, and returns a number that depends on them. It takes no monitor, so
     * that the cache misses of several calls overlap.
     */
    long touchSlots(long id) {
        List<Changes> waiting = frozen;
        return touchSlot(open.records, id)
                + touchSlot(recent, id)
                + (waiting.isEmpty() ? 0 : touchSlot(waiting.get(0).records, id));
    }

    /** Like {@link #touchSlots}, for the records in those slots. */
    long touchRecords(long id) {
        return touchRecord(open.records, id) + touchRecord(recent, id);
    }

    /** The number to pass to {@link #cache}, taken before {@link #find} and the read from the files. */
    int writes() {
        return writes;
    }

    /** Caches what was read from the files, unless they have changed since. */
    synchronized void cache(long id, byte[] record, int writesBeforeRead) {
        if (writes == writesBeforeRead) {
            recent.put(id, record);
            budget.cached(OVERHEAD + record.length);
        }
    }

    /** Drops the older generation of the cache. */
    synchronized void age() {
        older = recent;
        recent = new LongObjectHashMap<>(older.size());
    }

    /**
     * Notes a new record, or {@link #ABSENT} for a removal.
     *
     * @param measured whether the growth takes account of the record that is replaced
     * @return whether this is the first of the open changes to that record
     */
    synchronized boolean change(long id, byte[] record, long growth, boolean measured) {
        byte[] replaced = open.records.put(id, record);
        int heapBytes = record.length + (replaced == null ? OVERHEAD : -replaced.length);
        open.heapBytes += heapBytes;
        open.growth += growth;
        if (!measured) {
            open.unmeasured.add(id);
        }
        budget.buffered(heapBytes);
        return replaced == null;
    }

    /** Closes the open changes for the writer, and returns them. */
    synchronized Changes freeze() {
        Changes changes = open;
        open = new Changes();
        open.records.ensureCapacity(changes.records.size());
        frozen = changes.records.isEmpty() ? frozen : layers(changes);
        budget.frozen(changes.heapBytes);
        return changes;
    }

    /** Lets go of frozen changes, which the files now have. */
    synchronized void written(Changes changes) {
        if (!changes.records.isEmpty()) {
            for (LongObjectCursor<byte[]> change : changes.records) {
                replaceIfCached(recent, change.key, change.value);
                replaceIfCached(older, change.key, change.value);
            }
            frozen = frozen.stream().filter(layer -> !layer.equals(changes)).toList();
            writes++;
        }
    }

    /** All changes that the files may lack, newest first. Read them only under this stripe's monitor. */
    synchronized List<Changes> layers() {
        return layers(open);
    }

    private static long touchSlot(LongObjectHashMap<byte[]> map, long id) {
        long[] ids = map.keys;
        Object[] records = map.values;
        return ids[firstSlot(id, ids.length)] + (records[firstSlot(id, records.length)] == null ? 0 : 1);
    }

    private static long touchRecord(LongObjectHashMap<byte[]> map, long id) {
        Object[] records = map.values;
        return records[firstSlot(id, records.length)] instanceof byte[] record && record.length > 0
                ? record[record.length / 2] + record[record.length - 1]
                : 0;
    }

    /** A map's arrays have a power of two of slots, and one more for the id 0. */
    private static int firstSlot(long id, int length) {
        return BitMixer.mixPhi(id) & (length - 2);
    }

    private void replaceIfCached(LongObjectHashMap<byte[]> generation, long id, byte[] record) {
        int index = generation.indexOf(id);
        if (generation.indexExists(index)) {
            budget.cached(Math.max(0, record.length - generation.indexReplace(index, record).length));
        }
    }

    private List<Changes> layers(Changes newest) {
        return Stream.concat(Stream.of(newest), frozen.stream()).toList();
    }
}
