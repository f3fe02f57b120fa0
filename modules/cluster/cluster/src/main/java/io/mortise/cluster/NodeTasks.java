package io.mortise.cluster;

import io.mortise.api.command.Call;
import io.mortise.cluster.topology.ClusterException;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the node's work outside commands, and makes that work give up when the node stops. */
final class NodeTasks {
    /** How long a command waits for the cluster. */
    static final Duration TIMEOUT = Duration.ofSeconds(20);

    private static final long POLL_MILLIS = 2;

    private volatile boolean started;

    private final SystemServer server;
    private final Executor executor;
    private final NodeHealth clock;

    NodeTasks(SystemServer server, Executor executor, NodeHealth clock) {
        this.server = server;
        this.executor = executor;
        this.clock = clock;
    }

    void start() {
        started = true;
    }

    void stop() {
        started = false;
    }

    /** Runs a task that may block, on a thread of its own. */
    void execute(Runnable task) {
        executor.execute(task);
    }

    /** Runs the action under the gate, so that no command runs meanwhile. */
    <T extends @Nullable Object> T exclusively(Function<Call, T> action) {
        List<T> result = new ArrayList<>();
        try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
            worker.apply(call -> {
                if (server.isStopping()) {
                    throw new ClusterException("ERR The node is stopping");
                }
                result.add(action.apply(call));
            });
        }
        return result.get(0);
    }

    /** Polls until the condition holds. Throws the error if the time is over or the node stops. */
    void until(BooleanSupplier condition, Duration limit, String error) {
        long deadline = clock.now() + limit.toMillis();
        while (!condition.getAsBoolean()) {
            if (clock.now() > deadline || !started || Thread.currentThread().isInterrupted()) {
                throw new ClusterException(error);
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
        }
    }
}
