package io.mortise.api.engine;

import io.mortise.api.value.Value;

/** A value as it was at one moment. A key may have two open at once: a snapshot's, and a move's. */
public interface FrozenValue extends AutoCloseable {

    /**
     * The value, as the interface that belongs to its type. It supports what saving needs: {@code size}, reading a
     * string, visiting a whole collection, a hash's expiry times, and reading all of a stream with its groups.
     */
    Value value();

    /** Lets writers stop copying. It needs no lock. */
    @Override
    void close();
}
