package io.mortise.core.dispatch;

import io.mortise.core.keyspace.Step;
import io.mortise.core.lock.PatientLocks;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The thread beside an I/O thread that runs what may take long, so that the I/O thread goes on serving its other
 * connections. It gets a run of one session's requests at a time, and starts when it is first needed.
 */
final class Companion {

    private final Desk desk;
    private final PatientLocks locks;
    private final ThreadPoolExecutor thread = new ThreadPoolExecutor(
            1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> new Thread(task, "mortise-companion"));

    Companion(Dispatch dispatch) {
        this.desk = new Desk(dispatch, new Step(dispatch.databases));
        this.locks = new PatientLocks(desk.locks());
    }

    void execute(Runnable task) {
        thread.execute(task);
    }

    /** The desk, for tasks. */
    Desk desk() {
        return desk;
    }

    /** Waits for the request's locks, for tasks. */
    void admit(ClientSession session, Request request) {
        locks.await((ticket, insist) -> Admission.admit(desk, session, request, ticket, insist));
    }

    /** Leaves the gate, for tasks. */
    void leave() {
        locks.leave();
    }

    /** Waits for the running task, and drops the others. */
    void close() {
        thread.getQueue().clear();
        thread.shutdown();
        try {
            thread.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
