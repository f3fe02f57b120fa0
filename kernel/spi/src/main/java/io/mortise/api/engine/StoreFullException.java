package io.mortise.api.engine;

import io.mortise.api.command.CommandException;

/** Ends a command because a store has no room for its data. */
public final class StoreFullException extends CommandException {

    private static final long serialVersionUID = 1L;

    /** Creates the exception that an engine throws in the middle of a change. */
    public StoreFullException() {
        super("OOM command not allowed when the storage engine has no room for more data");
    }

    /** Creates the exception with which the kernel refuses a command before any change. */
    public StoreFullException(int database) {
        super("OOM command not allowed when the storage engine has no room left for database " + database);
    }
}
