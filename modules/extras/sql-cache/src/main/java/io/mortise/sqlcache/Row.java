package io.mortise.sqlcache;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.SortedMapValue;
import org.jspecify.annotations.Nullable;

/**
 * What a key knows of the row with the same name. It is stored as a map with up to two fields: {@code value}, and
 * {@code pending} while the table does not have the change yet.
 *
 * @param value null for a row that is to be deleted
 */
record Row(@Nullable Bytes value, boolean isPending) {

    static final DataType TYPE = new DataType("sql-row", 1);

    /** The one database whose keys stand for rows. */
    static final int DATABASE = 0;

    private static final Bytes VALUE = Bytes.of("value");
    private static final Bytes PENDING = Bytes.of("pending");

    /** Reads a copy of the stored row. Returns null for an empty map, which is a key that does not exist. */
    static @Nullable Row read(SortedMapValue map) {
        Bytes value = map.get(VALUE);
        return map.isEmpty() ? null : new Row(value == null ? null : value.copy(), map.get(PENDING) != null);
    }

    /** Stores the row in the call's key. Only a row that the table has may expire. */
    void store(Call call, long millisToLive) {
        Key key = call.key(1);
        SortedMapValue map = call.keyspace().map(key, TYPE);
        if (value != null && !value.equals(map.get(VALUE))) {
            map.put(VALUE, value);
        }
        if (isPending) {
            map.put(PENDING, Bytes.EMPTY);
            call.keyspace().persist(key);
        } else {
            map.remove(PENDING);
        }
        if (value == null) {
            map.remove(VALUE);
        } else if (!isPending) {
            call.keyspace().expireAt(key, call.now() + millisToLive);
        }
    }
}
