package io.mortise.monitoring;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs the bundle's timed tasks on one background thread. */
final class Scheduler implements AutoCloseable {

    private final ScheduledThreadPoolExecutor thread;

    Scheduler(String name) {
        thread = new ScheduledThreadPoolExecutor(1, task -> new Thread(task, name));
        thread.setRemoveOnCancelPolicy(true);
    }

    void repeat(Runnable action, long periodMillis) {
        Future<?> unused = thread.scheduleAtFixedRate(action, periodMillis, periodMillis, TimeUnit.MILLISECONDS);
    }

    Future<?> after(long millis, Runnable action) {
        return thread.schedule(action, millis, TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        thread.shutdownNow();
        try {
            thread.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
