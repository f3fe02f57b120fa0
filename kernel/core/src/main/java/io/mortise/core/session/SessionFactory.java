package io.mortise.core.session;

import io.mortise.core.keyspace.Databases;
import io.mortise.core.keyspace.ServerClock;
import java.util.concurrent.atomic.AtomicLong;

/** Creates sessions. Safe on any thread. */
public final class SessionFactory {

    private final SessionRegistry registry;
    private final Databases databases;
    private final BusyState busy;
    private final ServerClock clock;
    private final long clientLimit;
    private final AtomicLong lastId = new AtomicLong();

    /** The limit is the most bytes that one client may have in its transaction, or in its unread messages. */
    public SessionFactory(
            SessionRegistry registry, Databases databases, BusyState busy, ServerClock clock, long clientLimit) {
        this.registry = registry;
        this.databases = databases;
        this.busy = busy;
        this.clock = clock;
        this.clientLimit = clientLimit;
    }

    /** A session that is not yet {@linkplain ClientSession#register() among the clients}. */
    public ClientSession create(SessionConnection connection, boolean isWorker) {
        return new ClientSession(
                lastId.incrementAndGet(),
                isWorker,
                connection,
                new QueuedTransaction(databases, busy, clientLimit),
                new Mailbox(connection, clientLimit),
                registry,
                clock,
                databases.count());
    }
}
