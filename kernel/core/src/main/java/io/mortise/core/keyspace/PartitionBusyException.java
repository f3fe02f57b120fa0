package io.mortise.core.keyspace;

import io.mortise.api.command.CommandException;

/** Ends a scan that has found little so far, and has come to a partition that another thread holds. It is tried again. */
public final class PartitionBusyException extends CommandException {

    private static final long serialVersionUID = 1L;

    PartitionBusyException() {
        super("TRYAGAIN another command holds some of the keys");
    }
}
