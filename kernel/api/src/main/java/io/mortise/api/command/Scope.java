package io.mortise.api.command;

import io.mortise.api.keyspace.Keyspace;

/** What the kernel locks while a command runs. */
public enum Scope {
    /** The declared keys, in the selected database. This is the default. Commands on other keys run in parallel. */
    KEYS,
    /**
     * The whole server. No other command runs meanwhile, and the handler may use any key of any database. Every client
     * waits for such a command, so use this scope only where no other will do.
     */
    SERVER,
    /**
     * No keys, so other commands keep running. The handler may read counts, such as {@link Keyspace#size()}. It may
     * also call {@link Keyspace#scan}, which locks a few keys at a time. A transaction that contains such a command
     * locks the whole server.
     */
    CONCURRENT,
    /** Whatever the client's queued commands need, and its watched keys. {@code EXEC} has this scope. */
    TRANSACTION,
    /** No keys. The command selects another database, so a transaction that contains it locks the whole server. */
    SELECTION
}
