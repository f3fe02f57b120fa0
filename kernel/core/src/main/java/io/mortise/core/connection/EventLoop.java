package io.mortise.core.connection;

import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs tasks on one I/O thread. Safe on any thread. */
final class EventLoop implements Executor {

    private static final Logger LOG = LoggerFactory.getLogger(EventLoop.class);

    private final ScheduledExecutorService thread;

    EventLoop(ScheduledExecutorService thread) {
        this.thread = thread;
    }

    @Override
    public void execute(Runnable task) {
        try {
            thread.execute(task);
        } catch (RejectedExecutionException e) {
            LOG.debug("Dropped a task for an I/O thread that has ended, with all its sessions", e);
        }
    }

    /** Like {@link #execute}, but the sockets are polled first. A task that kept executing itself would starve them. */
    void executeAfterReading(Runnable task) {
        try {
            Future<?> unused = thread.schedule(task, 0, TimeUnit.NANOSECONDS);
        } catch (RejectedExecutionException e) {
            execute(task);
        }
    }

    Future<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return thread.schedule(task, delay, unit);
    }

    void everySecond(Runnable task) {
        Future<?> unused = thread.scheduleWithFixedDelay(task, 1, 1, TimeUnit.SECONDS);
    }
}
