package io.mortise.core.command;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.Key;
import io.mortise.core.store.KeyHasher;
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

    /** Resolves the request, and tells whether it names a command and fits that command's arity. */
    public boolean isWellFormed(Request request) {
        return request.resolve(table, hasher);
    }

    /** The error for a request that is not well-formed. */
    public CommandException malformed(Request request) {
        Command command = request.commandIfKnown();
        return command == null ? table.unknown(request) : CommandException.wrongArity(command);
    }

    public Key key(Bytes name) {
        return hasher.key(name);
    }
}
