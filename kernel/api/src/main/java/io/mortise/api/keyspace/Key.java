package io.mortise.api.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import org.jspecify.annotations.Nullable;

/**
 * A key's name, with its slot and hash, which are computed once for each request. Get one from {@link Call#key(int)}.
 *
 * @param name the name, which may be a view
 * @param slot the Redis Cluster hash slot
 * @param hash the name's hash, which depends on the server's random seed
 */
public record Key(Bytes name, int slot, long hash) implements Comparable<Key> {

    /** The number of hash slots. */
    public static final int SLOTS = 16384;

    /** Returns the same key with a copy of its name, so that it is safe to keep after the command. */
    public Key copy() {
        return new Key(name.copy(), slot, hash);
    }

    /**
     * Returns the index of the key's partition. A partition is a group of slots that share one lock.
     *
     * @param partitions the number of partitions: a power of two, at most {@link #SLOTS}
     */
    public int partition(int partitions) {
        return slot & (partitions - 1);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key that && hash == that.hash && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return (int) hash;
    }

    @Override
    public int compareTo(Key other) {
        return name.compareTo(other.name);
    }
}
