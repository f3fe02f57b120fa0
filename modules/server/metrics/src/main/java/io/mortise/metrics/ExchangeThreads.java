package io.mortise.metrics;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Gives each HTTP exchange a thread. The JDK's server blocks that thread for as long as the client takes to send its
 * request or to read the answer. So that stalled clients cannot use up the threads, a new exchange beyond the limit
 * interrupts the oldest, which closes that connection.
 */
final class ExchangeThreads implements Executor, AutoCloseable {

    private static final int LIMIT = 64;

    private final ExecutorService threads = Executors.newCachedThreadPool(task -> new Thread(task, "mortise-http"));
    private final Deque<Future<?>> running = new ArrayDeque<>();

    @Override
    public synchronized void execute(Runnable exchange) {
        running.removeIf(Future::isDone);
        if (running.size() == LIMIT) {
            running.removeFirst().cancel(true);
        }
        running.addLast(threads.submit(exchange));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
