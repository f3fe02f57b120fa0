package io.mortise.engines.paged;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The simplest record store, for tests and as an example. Its records stay for as long as the object does. */
public final class MemoryRecordStore implements RecordStore {

    private final Map<Long, byte[]> records = new ConcurrentHashMap<>();
    private final AtomicLong used = new AtomicLong();
    private volatile long capacity = Long.MAX_VALUE;

    /** Limits the bytes that the records may take, as the size of a disk does. */
    public void setCapacity(long bytes) {
        capacity = bytes;
    }

    /** The ids of all records. */
    public Set<Long> ids() {
        return Collections.unmodifiableSet(records.keySet());
    }

    @Override
    public byte @Nullable [] get(long id) {
        return records.get(id);
    }

    @Override
    public boolean put(long id, byte[] record) {
        if (record.length == 0 || record.length > MAX_RECORD) {
            throw new IllegalArgumentException("a record of " + record.length + " bytes");
        }
        if (!hasRoom(record.length)) {
            remove(id);
            return false;
        }
        used.addAndGet(record.length - length(records.put(id, record)));
        return true;
    }

    @Override
    public void remove(long id) {
        used.addAndGet(-length(records.remove(id)));
    }

    @Override
    public boolean hasRoom(long bytes) {
        return bytes <= capacity - used.get();
    }

    @Override
    public long bytesUsed() {
        return used.get();
    }

    @Override
    public void keep() {
        // The records are where they stay.
    }

    @Override
    public void close() {
        records.clear();
        used.set(0);
    }

    private static int length(byte @Nullable [] record) {
        return record == null ? 0 : record.length;
    }
}
