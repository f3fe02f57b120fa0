package io.mortise.core.command;

import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.core.store.KeyHasher;
import io.mortise.protocol.RequestReader;
import java.util.List;

/** Resolves requests against the command table that is being served. */
public final class RequestResolver {

    private final KeyHasher hasher;
    private volatile KernelCommandTable table = new KernelCommandTable(List.of());

    public RequestResolver(KeyHasher hasher) {
        this.hasher = hasher;
    }

    public KernelCommandTable table() {
        return table;
    }

    /** Swaps the table. The caller holds the gate, so no command of the old table is running. */
    public void serve(KernelCommandTable replacement) {
        table = replacement;
    }

    /** Makes a request of what a {@link RequestReader} has parsed. */
    public Request newRequest(byte[] array, int[] bounds) {
        return Request.parsed(array, bounds, table, hasher);
    }

    /** Whether the request is small, well-formed and resolved, and needs only the locks of its keys. */
    public boolean isRoutine(Request request) {
        return request.isRoutineIn(table);
    }

    /** Resolves the request, and tells whether it names a command and fits that command's arity. */
    public boolean isWellFormed(Request request) {
        return request.resolve(table, hasher);
    }

    /** The error for a request that is not well-formed. */
    public CommandException malformed(Request request) {
        Command command = request.commandIfKnown();
        return command == null ? table.unknown(request) : CommandException.wrongArity(command);
    }

    public KeyHasher hasher() {
        return hasher;
    }
}
