package io.mortise.core.dispatch;

import io.mortise.api.command.Call;
import io.mortise.api.session.Worker;
import io.mortise.api.storage.Staging;
import io.mortise.core.keyspace.Databases;

/** A second set of databases, with a dispatch of its own that has no client. */
final class KernelStaging implements Staging {

    private final Databases served;
    private final Databases staged;
    private final Worker worker;
    private boolean completed;

    KernelStaging(Dispatch dispatch) {
        this.served = dispatch.databases;
        this.staged = new Databases(served);
        this.worker = new Dispatch(dispatch.server, staged, dispatch.settings, false).worker(Worker.Purpose.REPLAY);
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
        worker.close();
        if (!completed) {
            staged.close();
            served.budget().heap().noteRelease();
        }
    }
}
