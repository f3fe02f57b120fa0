package io.mortise.distribution.benchmark;

import io.mortise.client.RespClient;
import io.mortise.testkit.ServerProcess;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** A bystander, which sends {@code PING} once a millisecond while the server does something else. */
final class PauseProbe {
    private static final long PAUSE_NANOS = 1_000_000;

    private PauseProbe() {}

    /** Does the work, and returns the longest wait for a reply meanwhile. */
    static double worstMillisDuring(ServerProcess server, Runnable work) {
        try (RespClient client = server.connect()) {
            client.require("PING");
            CompletableFuture<Void> working = CompletableFuture.runAsync(work);
            long worst = 0;
            while (!working.isDone()) {
                long start = System.nanoTime();
                client.require("PING");
                worst = Math.max(worst, System.nanoTime() - start);
                LockSupport.parkNanos(PAUSE_NANOS);
            }
            working.join();
            return worst / 1e6;
        }
    }
}
