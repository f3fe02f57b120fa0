package io.mortise.api.engine;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a group of hash slots. The kernel locks a partition before using it, so only one thread calls it at a
 * time.
 *
 * <p>Keys are scanned in order of <em>position</em>. A key's position is the first 32 bits of its {@link Key#hash()}.
 * An engine may use fewer bits and fill the rest with zeros. The order must not change when the partition grows or
 * shrinks, because {@code SCAN}, snapshots and migrations between engines rely on it.
 */
public interface Partition {

    /** The position that follows all keys. */
    long END = 1L << 32;

    /** The number of keys. */
    long size();

    /** The number of keys that have an expiry time. */
    long expiringSize();

    /** Returns the key's entry, even if it has expired, or null if there is none. */
    @Nullable
    Entry find(Key key);

    /** Adds a key with an empty value, no expiry time and no mark. The kernel ensures that the key does not exist. */
    Entry create(Key key, ValueType type);

    /** Like {@link #create}, for a string with an expiry time or {@link Expiry#NEVER}. */
    Entry createString(Key key, Bytes value, long expiresAt);

    /**
     * Moves an entry's value and expiry time to a new key of this partition, without copying a large value. The source
     * may be in any store of this engine, and the kernel holds both partitions' locks. The source is deleted, and the
     * new entry has no mark.
     */
    Entry adopt(Key key, Entry source);

    /** Returns the key's position in scan order, whether or not the key exists. */
    long position(Key key);

    /**
     * Visits about {@code count} entries, and returns the position {@code next} at which to continue. {@code next} must
     * be above {@code from} and at most {@link #END}. Exactly the entries with {@code from <= position < next} must be
     * visited, in any order. The visitor may change an entry's mark, but nothing else.
     */
    long scan(long from, int count, Consumer<Entry> visitor);

    /** Returns a random entry, with nearly uniform probability. The partition is not empty. */
    Entry random(RandomGenerator random);

    /**
     * Returns copies of the names of at most {@code limit} keys that have expired, or that have an expired hash field.
     * See {@link Expiry#hasPassed}. The cost must depend on the limit, and not on the partition's size. If the kernel
     * leaves a returned key or field in place, a later call must return that key again.
     */
    List<Bytes> due(long now, int limit);

    /** Frees some of the space of deleted data, in well under a millisecond. No entry is in use during the call. */
    void tidy();
}
