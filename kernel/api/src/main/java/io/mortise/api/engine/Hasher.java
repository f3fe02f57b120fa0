package io.mortise.api.engine;

import io.mortise.api.bytes.Bytes;

/** A seeded 64-bit hash, so that a client cannot choose colliding keys. Safe on any thread. */
@FunctionalInterface
public interface Hasher {

    /** The hash of a part of the array. */
    long hash(byte[] array, int offset, int length);

    /** The hash of the bytes. */
    default long hash(Bytes bytes) {
        return hash(bytes.array(), bytes.offset(), bytes.length());
    }
}
