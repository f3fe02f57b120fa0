package io.mortise.api.engine;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;

/**
 * A 64-bit hash function with a secret seed, so that clients cannot choose colliding keys. The kernel supplies it. It
 * is thread-safe.
 */
@FunctionalInterface
public interface Hasher {

    /** The hash of a part of the array. */
    long hash(byte[] array, int offset, int length);

    /** The hash of the bytes. */
    default long hash(Bytes bytes) {
        return hash(bytes.array(), bytes.offset(), bytes.length());
    }

    /** Returns the {@link Key#hash()} of the key with that name. */
    default long keyHash(Bytes name) {
        return hash(name);
    }

    /**
     * Returns how many leading bits of a key's hash identify its slot within the partition, instead of being random. A
     * cluster node uses such bits to keep a slot's keys together in scan order. An engine must expect them to be
     * unevenly distributed.
     */
    default int slotBits() {
        return 0;
    }
}
