package io.mortise.core.keyspace;

import io.mortise.api.command.CommandException;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * A handler's handle on a value. It reads an absent key as empty, creates it on the first change, and reports each
 * change to the key, as the Redis command that would repeat it.
 *
 * @param <V> the interface of the engine's value
 */
abstract class TrackedValue<V extends Value> implements Value {

    final OpenKey key;
    private final ValueType type;

    TrackedValue(OpenKey key, ValueType type) {
        this.key = key;
        this.type = type;
        key.stored(type); // The wrong type is an error even if the handle is never used.
    }

    @Override
    public final long size() {
        V stored = stored();
        return stored == null ? 0 : stored.size();
    }

    /** The engine's value, or null if the key does not exist. */
    @SuppressWarnings("unchecked") // The key has checked the type.
    final @Nullable V stored() {
        return (V) key.stored(type);
    }

    /** The engine's value, for an operation that needs an element to be there. */
    final V present() {
        V stored = stored();
        if (stored == null) {
            throw CommandException.noSuchKey();
        }
        return stored;
    }

    /** The engine's value for a change, created if need be. */
    @SuppressWarnings("unchecked")
    final V writable() {
        return (V) key.writable(type);
    }
}
