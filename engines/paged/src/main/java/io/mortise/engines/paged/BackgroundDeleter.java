package io.mortise.engines.paged;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Deletes large stores on a background thread. After {@link #close()} the process may exit at any time, so a later
 * deletion runs on the calling thread. */
final class BackgroundDeleter implements Executor, AutoCloseable {

    private final ThreadPoolExecutor thread = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> new Thread(task, "mortise-discard"),
            (task, closed) -> task.run());

    @Override
    public void execute(Runnable deletion) {
        thread.execute(deletion);
    }

    /** Waits for the deletions under way. */
    @Override
    public void close() {
        thread.shutdown();
        try {
            thread.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
