package io.mortise.api.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import org.jspecify.annotations.Nullable;

/**
 * A key's name, with what is derived from it once for each request. Handlers get theirs from {@link Call#key(int)}.
 *
 * @param name the bytes
 * @param slot the Redis Cluster hash slot, which decides the partition
 * @param hash the name's hash under the running server's seed
 */
public record Key(Bytes name, int slot, long hash) implements Comparable<Key> {

    /** The number of hash slots. */
    public static final int SLOTS = 16384;

    /** The same key with a name that is safe to keep. */
    public Key copy() {
        return new Key(name.copy(), slot, hash);
    }

    /** The key's partition, where there are that many: a power of two, at most {@link #SLOTS}. */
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
