package io.mortise.api.engine;

import io.mortise.api.command.CommandException;

/** Ends a command whose data a store has no room for. */
public final class StoreFullException extends CommandException {

    private static final long serialVersionUID = 1L;

    /** For a store, which does not know its database. */
    public StoreFullException() {
        super("OOM command not allowed when the storage engine has no room for more data");
    }

    /** For a refusal before the store is asked to change. */
    public StoreFullException(int database) {
        super("OOM command not allowed when the storage engine has no room left for database " + database);
    }
}
