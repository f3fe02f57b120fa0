package io.mortise.distribution.fault;

import io.mortise.testkit.Await;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Threads that each repeat one step until they are closed. Closing throws what a step threw. */
public final class ClientThreads implements AutoCloseable {

    private final List<CompletableFuture<Void>> running;
    private volatile boolean stopped;

    /** @param gap the rest between a client's steps, which leaves the servers some CPU */
    public ClientThreads(List<? extends Runnable> steps, Duration gap) {
        running = steps.stream()
                .map(step -> CompletableFuture.runAsync(() -> repeat(step, gap), task -> new Thread(task).start()))
                .toList();
    }

    private void repeat(Runnable step, Duration gap) {
        while (!stopped) {
            step.run();
            Await.elapsed(gap);
        }
    }

    @Override
    public void close() {
        stopped = true;
        running.forEach(CompletableFuture::join);
    }
}
