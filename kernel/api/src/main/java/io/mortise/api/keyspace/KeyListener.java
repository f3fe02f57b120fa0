package io.mortise.api.keyspace;

import io.mortise.api.session.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hears what happens to keys. It is called on many threads, while the key is still locked, so it must be quick and must
 * not throw. Keys are views: copy those that are kept.
 */
public interface KeyListener {

    /** A keyspace event, such as {@code lpush} or {@code expired}. */
    default void event(int database, Key key, EventClass eventClass, String event) {}

    /** The key changed, by a client's command or, with a null session, by expiry. */
    default void changed(int database, Key key, @Nullable Session session) {}

    /** A read-only command with these declared keys has run. */
    default void read(List<Key> keys, Session session) {}

    /** The database was emptied. */
    default void cleared(int database) {}

    /** The command, transaction or round of expiry that this thread has been telling of has no more to tell. */
    default void stepEnded() {}
}
