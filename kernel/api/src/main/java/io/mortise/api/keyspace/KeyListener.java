package io.mortise.api.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.session.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Receives events about keys. Register one with {@link io.mortise.api.Server#listen}.
 *
 * <p>The kernel calls it on many threads, while the key is still locked. It must be thread-safe and quick, and must not
 * throw. Call {@link Key#copy()} on any key that you keep.
 */
public interface KeyListener {

    /** A keyspace event, such as {@code lpush} or {@code expired}. */
    default void event(int database, Key key, EventClass eventClass, String event) {}

    /** Whether {@link #fieldEvent} is to be called. The answer must not change. The kernel then copies the name of each field that a command changes. */
    default boolean wantsFields() {
        return false;
    }

    /** Follows an {@link #event} of a hash, with the fields that it concerns. See {@link #wantsFields}. */
    default void fieldEvent(int database, Key key, String event, List<Bytes> fields) {}

    /** A key was changed. The session is that of the client that changed it, or null if the key expired. */
    default void changed(int database, Key key, @Nullable Session session) {}

    /** A read-only command with these declared keys has run. */
    default void read(List<Key> keys, Session session) {}

    /** The database was emptied. */
    default void cleared(int database) {}

    /** This thread has delivered all events of the current command, transaction or round of expiry. */
    default void stepEnded() {}
}
