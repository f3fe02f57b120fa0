package io.mortise.core.execution;

import io.mortise.api.Subscription;
import io.mortise.api.command.Call;
import io.mortise.core.bundle.Owner;
import io.mortise.core.keyspace.KernelKeyspace;
import io.mortise.core.keyspace.SharedKeyspace;
import io.mortise.spi.session.Worker;
import io.mortise.spi.storage.StagedDatabases;

/** A second set of databases, which one worker fills while clients go on using the first. */
final class KernelStagedDatabases implements StagedDatabases {

    private final SharedKeyspace served;
    private final SharedKeyspace staged;
    private final KernelWorker worker;
    private final Subscription registration;
    private volatile boolean completed;

    KernelStagedDatabases(SharedKeyspace served, SharedKeyspace staged, KernelWorker worker, Owner owner) {
        this.served = served;
        this.staged = staged;
        this.worker = worker;
        this.registration = owner.own(this::discard);
    }

    @Override
    public Worker worker() {
        return worker;
    }

    @Override
    public boolean isFull() {
        return staged.budget().isHeapFull()
                || staged.databases().stores().stream()
                        .anyMatch(store -> store.store().isFull());
    }

    @Override
    public void complete(Call call) {
        completed = true;
        served.databases().adopt(staged.databases(), (database, store) -> {
            ((KernelKeyspace) call.keyspace(database)).replaceWith(store);
        });
        served.budget().charge(0);
    }

    @Override
    public void close() {
        registration.close();
    }

    private void discard() {
        worker.closeBetweenSteps();
        if (!completed) {
            staged.databases().close();
            served.heap().noteRelease();
        }
    }
}
