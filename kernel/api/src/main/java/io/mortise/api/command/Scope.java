package io.mortise.api.command;

/** What the kernel locks while a command runs. */
public enum Scope {
    /** The declared keys, in the session's database. */
    KEYS,
    /** Everything: no other command runs meanwhile, and any key of any database may be touched. */
    SERVER,
    /** What the session's queued commands need, and its watched keys. */
    TRANSACTION,
    /** Nothing, but the command selects another database, so a transaction that holds it locks everything. */
    SELECTION
}
