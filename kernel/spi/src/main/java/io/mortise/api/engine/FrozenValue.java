package io.mortise.api.engine;

import io.mortise.api.value.Value;

/**
 * A read-only snapshot of one value. The engine must allow two at once for the same key: one for saving, and one for a
 * migration to another engine.
 */
public interface FrozenValue extends AutoCloseable {

    /**
     * Returns the value, which implements the type's interface. It need only support what saving needs: {@code size},
     * reading a string, visiting all elements, reading a hash's expiry times, reading a whole stream with its groups,
     * and every read of a module value.
     */
    Value value();

    /** Releases the snapshot, so that writers can stop copying. It is called without the lock. */
    @Override
    void close();
}
