package io.mortise.core.dispatch;

import io.mortise.core.front.Lane;
import io.mortise.core.keyspace.Step;
import io.mortise.core.lock.PatientLocks;
import java.util.ArrayList;
import java.util.List;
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
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> new Thread(null, task, "mortise-companion", Lane.STACK_BYTES));

    Companion(Dispatch dispatch) {
        this.desk = new Desk(dispatch, new Step(dispatch.databases));
        this.locks = new PatientLocks(desk.locks());
    }

    /** Runs the task, unless it is {@linkplain #recall recalled} before it starts. */
    void execute(Runnable task, Runnable ifRecalled) {
        thread.execute(new Errand(task, ifRecalled));
    }

    /** Gives back the tasks that have not started, and has one that waits for its locks look again. */
    void recall() {
        List<Runnable> waiting = new ArrayList<>();
        thread.getQueue().drainTo(waiting);
        waiting.forEach(errand -> ((Errand) errand).ifRecalled.run());
        locks.rouse();
    }

    /** The desk, for tasks. */
    Desk desk() {
        return desk;
    }

    /** Waits for the request's locks, for tasks, and returns false without them if the gate's owner is busy. */
    boolean admit(ClientSession session, Request request) {
        return locks.awaitUnless(
                desk.dispatch().busy::isDeclared,
                (ticket, insist) -> Admission.admit(desk, session, request, ticket, insist));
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

    private record Errand(Runnable task, Runnable ifRecalled) implements Runnable {
        @Override
        public void run() {
            task.run();
        }
    }
}
