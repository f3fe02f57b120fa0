package io.mortise.core.dispatch;

import io.mortise.api.Subscription;
import io.mortise.api.command.Call;
import io.mortise.api.session.Worker;
import io.mortise.api.storage.Staging;
import io.mortise.core.bundle.Owner;
import io.mortise.core.keyspace.Databases;

/** A second set of databases, with a dispatch of its own that has no client. */
final class KernelStaging implements Staging {

    private final Databases served;
    private final Databases staged;
    private final KernelWorker worker;
    private final Subscription registration;
    private volatile boolean completed;

    KernelStaging(Dispatch dispatch, Owner owner) {
        this.served = dispatch.databases;
        this.staged = new Databases(served);
        this.worker = new KernelWorker(
                new Dispatch(dispatch.server, staged, dispatch.settings, false),
                Worker.Purpose.REPLAY,
                null,
                new Owner());
        this.registration = owner.own(this::discard);
    }

    @Override
    public Worker worker() {
        return worker;
    }

    @Override
    public boolean isFull() {
        return staged.budget().isHeapFull()
                || staged.all().stream()
                        .anyMatch(database -> database.contents().store().isFull());
    }

    @Override
    public void complete(Call call) {
        completed = true;
        served.adopt(staged, call);
    }

    @Override
    public void close() {
        registration.close();
    }

    private void discard() {
        worker.closeBetweenSteps();
        if (!completed) {
            staged.close();
            served.budget().heap().noteRelease();
        }
    }
}
