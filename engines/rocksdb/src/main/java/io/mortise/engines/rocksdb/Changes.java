package io.mortise.engines.rocksdb;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.cursors.LongObjectCursor;
import java.util.NavigableMap;

/** The records that were put or removed in one stripe since its last hand-over to the writer. */
final class Changes {

    /** An empty record stands for a removal. */
    final LongObjectHashMap<byte[]> records = new LongObjectHashMap<>();

    /** The ids whose older record, if there is one, is in the files and has not been subtracted from {@link #growth}. */
    final LongArrayList unmeasured = new LongArrayList();

    /** By how many bytes these changes make the store grow. */
    long growth;

    /** What they take on the Java heap. */
    long heapBytes;

    /**
     * Applies the changes from {@code first} to {@code last} to the records that lie there. So that it holds no more than
     * {@code limit} records, it may shorten the range.
     *
     * @return the range's new end
     */
    long applyTo(NavigableMap<Long, byte[]> found, long first, long last, int limit) {
        long end = last;
        for (LongObjectCursor<byte[]> change : records) {
            if (change.key < first || change.key > end) {
                continue;
            }
            if (change.value.length == 0) {
                found.remove(change.key);
            } else if (found.put(change.key, change.value) == null && found.size() > limit) {
                end = found.pollLastEntry().getKey() - 1;
            }
        }
        return end;
    }
}
