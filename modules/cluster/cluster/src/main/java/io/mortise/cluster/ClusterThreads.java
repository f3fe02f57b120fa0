package io.mortise.cluster;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates and stops the threads of a cluster node. */
final class ClusterThreads {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterThreads.class);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(20);

    private ClusterThreads() {}

    static ThreadFactory named(String job) {
        return task -> {
            Thread thread = new Thread(task, "mortise-cluster-" + job);
            thread.setDaemon(true);
            return thread;
        };
    }

    static void awaitEnd(ExecutorService threads) {
        try {
            if (!threads.awaitTermination(STOP_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
                LOG.warn("A thread of the cluster node has not ended");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
