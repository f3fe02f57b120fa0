package io.mortise.core.command;

import io.mortise.core.store.KeyHasher;

/** The commands that are being served: one table for clients, and one for workers, which ignores {@code rename-command}. */
public final class CommandRegistry {

    private final RequestResolver forClients;
    private final RequestResolver forWorkers;

    public CommandRegistry(KeyHasher hasher) {
        this.forClients = new RequestResolver(hasher);
        this.forWorkers = new RequestResolver(hasher);
    }

    public RequestResolver forClients() {
        return forClients;
    }

    public RequestResolver forWorkers() {
        return forWorkers;
    }

    /** The clients' table. */
    public KernelCommandTable table() {
        return forClients.table();
    }

    /** Swaps the tables. The caller holds the gate. */
    public void serve(KernelCommandTable table) {
        forClients.serve(table);
        forWorkers.serve(table.forWorkers());
    }
}
