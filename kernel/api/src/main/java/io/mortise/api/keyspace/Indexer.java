package io.mortise.api.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;

/**
 * Keeps an index of one database's keys. Register it with {@link io.mortise.api.Server#index}.
 *
 * <p>The kernel first walks the existing keys in the background, and calls {@link #add} for each. From then on it reports
 * every change to a key as {@link #remove} of the old value and {@link #add} of the new one. It does so whatever caused
 * the change: a command, expiry, eviction, loading or a primary. So the index always holds exactly the stored keys, and is
 * never saved: after a restart or an upgrade, the walk builds it again.
 *
 * <p>The key is locked during each call, and the change has not been acknowledged yet. Calls for different keys come on
 * many threads at once. The key and the value are valid only during the call, and the value must not be changed. A method
 * that throws ends the indexing; see {@link Indexing#built()}.
 */
public interface Indexer {

    /** Whether keys with that name belong in the index. It is asked for each write, and must always answer the same. */
    default boolean covers(Bytes name) {
        return true;
    }

    /**
     * Adds a key that is not in the index. A key stays in the index until it is deleted, which may be later than its expiry
     * time. The same goes for a hash's fields.
     *
     * @param value implements {@link ValueType#valueInterface()}. See also {@link DataType#current}.
     * @param expiresAt a time in Unix milliseconds, or {@link io.mortise.api.value.Expiry#NEVER}
     */
    void add(Key key, ValueType type, Value value, long expiresAt);

    /** Removes a key that is about to be changed or deleted. The value is the one that {@link #add} was given. */
    void remove(Key key, ValueType type, Value value);

    /**
     * Follows {@link #remove} in place of {@link #add}, if the change has left no key. An index that is read without the keys'
     * locks can ignore {@code remove}, and replace a key's entry in one step here or in {@code add}.
     */
    default void deleted(Key key) {}

    /**
     * About how many bytes of the Java heap the index takes. They count towards {@code used_memory} and {@code maxmemory}.
     * This is called often and on any thread, so it should only read a counter.
     */
    default long bytesUsed() {
        return 0;
    }

    /** A key in the index has a new expiry time, or {@link io.mortise.api.value.Expiry#NEVER}, and the same value. */
    default void expiryChanged(Key key, long expiresAt) {}

    /**
     * Empties the index, because the database has been flushed, swapped or replaced. No other call runs meanwhile. The
     * kernel then walks the database's new keys.
     */
    void clear();
}
