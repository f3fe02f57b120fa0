package io.mortise.api.command;

import io.mortise.api.keyspace.Keyspace;

/** What the kernel locks while a command runs. */
public enum Scope {
    /** The declared keys, in the session's database. */
    KEYS,
    /** Everything: no other command runs meanwhile, and any key of any database may be touched. */
    SERVER,
    /**
     * Nothing, so other commands go on. The command may read counts, such as {@link Keyspace#size()}, and may {@linkplain
     * Keyspace#scan scan}, which locks a few keys at a time. A transaction that holds such a command locks everything.
     */
    CONCURRENT,
    /** What the session's queued commands need, and its watched keys. */
    TRANSACTION,
    /** Nothing, but the command selects another database, so a transaction that holds it locks everything. */
    SELECTION
}
