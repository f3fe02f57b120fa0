package io.mortise.sqlcache;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Indexer;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The rows that the table does not have yet. The keys are the truth, and this index only finds them. So after a crash, an
 * upgrade or a failover, it is complete again as soon as the server has walked its keys.
 */
final class PendingRows implements Indexer {

    /** In the order of their last change, so that a busy key cannot keep the others waiting. */
    private final Map<Bytes, Row> rows = new LinkedHashMap<>();

    @Override
    public void add(Key key, ValueType type, Value value, long expiresAt) {
        if (value instanceof ModuleValue stored && stored.tag().equals(Row.TYPE.tag())) {
            Row row = Row.read(stored);
            if (row != null && row.isPending()) {
                put(key.name().copy(), row);
            }
        }
    }

    @Override
    public void remove(Key key, ValueType type, Value value) {
        if (type == ValueType.MODULE) {
            synchronized (this) {
                rows.remove(key.name());
            }
        }
    }

    @Override
    public synchronized void clear() {
        rows.clear();
    }

    synchronized int size() {
        return rows.size();
    }

    /** A copy of the rows that have waited longest. */
    synchronized Map<Bytes, Row> oldest(int limit) {
        Map<Bytes, Row> oldest = new LinkedHashMap<>();
        rows.entrySet().stream().limit(limit).forEach(row -> oldest.put(row.getKey(), row.getValue()));
        return oldest;
    }

    /** Moves a row behind all others. */
    synchronized void putLast(Bytes name) {
        Row row = rows.remove(name);
        if (row != null) {
            rows.put(name, row);
        }
    }

    private synchronized void put(Bytes name, Row row) {
        rows.put(name, row);
    }
}
