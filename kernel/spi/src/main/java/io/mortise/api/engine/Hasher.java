package io.mortise.api.engine;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;

/** A seeded 64-bit hash, so that a client cannot choose colliding keys. Safe on any thread. */
@FunctionalInterface
public interface Hasher {

    /** The hash of a part of the array. */
    long hash(byte[] array, int offset, int length);

    /** The hash of the bytes. */
    default long hash(Bytes bytes) {
        return hash(bytes.array(), bytes.offset(), bytes.length());
    }

    /** The {@linkplain Key#hash() hash of a key} of that name. */
    default long keyHash(Bytes name) {
        return hash(name);
    }

    /**
     * How many of the first bits of a key's hash are not random, but tell the slots of a partition apart. On a cluster
     * node that keeps each slot's keys together in the walk, so some values of those bits may be far commoner than others.
     */
    default int slotBits() {
        return 0;
    }
}
