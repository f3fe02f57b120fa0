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
 * The keys of some hash slots. It has one caller at a time.
 *
 * <p>Keys are walked by <em>position</em>: the first 32 bits of their {@linkplain Key#hash() hash}, or fewer and then zeros, so the order does
 * not change as the partition grows or shrinks. That walk serves {@code SCAN}, snapshots and moves between engines.
 */
public interface Partition {

    /** The position after the last. */
    long END = 1L << 32;

    /** The number of keys. */
    long size();

    /** The number of keys that have an expiry time. */
    long expiringSize();

    /** The key's entry, expired or not. */
    @Nullable
    Entry find(Key key);

    /** Adds an absent key with an empty value, no expiry time and no mark. */
    Entry create(Key key, ValueType type);

    /** Adds an absent key with a string, a time or {@link Expiry#NEVER}, and no mark. */
    Entry createString(Key key, Bytes value, long expiresAt);

    /**
     * Moves the value and expiry time of an entry, from any store of this engine, to an absent key, without copying a
     * large value. The caller holds both locks. The source is deleted, and the new entry has no mark.
     */
    Entry adopt(Key key, Entry source);

    /** Where the key stands in the walk, whether or not it exists. */
    long position(Key key);

    /**
     * Visits about {@code count} entries, and returns the position {@code next} to go on from, which is above
     * {@code from} and at most {@link #END}. Exactly the entries with {@code from <= position < next} are visited, in
     * any order. The visitor may change an entry's mark, and nothing else.
     */
    long scan(long from, int count, Consumer<Entry> visitor);

    /** An entry of a partition that is not empty, each about as likely as any other. */
    Entry random(RandomGenerator random);

    /**
     * Copies of the names of at most {@code limit} keys whose time, or that of one of whose hash fields, {@linkplain
     * Expiry#hasPassed has passed}. The cost follows the limit, not the partition's size. A key that the caller leaves
     * as it is, or with fields still due, is given again by a later call.
     */
    List<Bytes> due(long now, int limit);

    /** Reclaims some space, in well under a millisecond. No entry is in use. */
    void tidy();
}
