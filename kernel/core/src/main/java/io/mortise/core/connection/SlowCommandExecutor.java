package io.mortise.core.connection;

import io.mortise.core.execution.CommandExecutor;
import io.mortise.core.frontend.IoThread;
import io.mortise.core.lock.BlockingLocks;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Threads beside an I/O thread, for requests that may take long. Each starts when it is first needed. */
final class SlowCommandExecutor {

    private final ThreadPoolExecutor threads;
    private final List<BlockingLocks> allLocks = new CopyOnWriteArrayList<>();
    private final ThreadLocal<ThreadState> own;

    SlowCommandExecutor(String threadName, int threadCount, Supplier<CommandExecutor> executors) {
        this.threads = new ThreadPoolExecutor(
                threadCount,
                threadCount,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                task -> new Thread(null, task, threadName, IoThread.STACK_BYTES));
        this.own = ThreadLocal.withInitial(() -> {
            CommandExecutor executor = executors.get();
            BlockingLocks locks = new BlockingLocks(executor.locks());
            allLocks.add(locks);
            return new ThreadState(executor, locks);
        });
    }

    /** Runs the turn with the executor and the locks of one of the threads, unless it is {@linkplain #recall recalled}. */
    void execute(BiConsumer<CommandExecutor, BlockingLocks> turn, Runnable ifRecalled) {
        threads.execute(
                new Task(() -> turn.accept(own.get().executor(), own.get().locks()), ifRecalled));
    }

    /** Gives back the turns that have not started, and wakes those that wait for their locks. */
    void recall() {
        List<Runnable> waiting = new ArrayList<>();
        threads.getQueue().drainTo(waiting);
        waiting.forEach(task -> ((Task) task).ifRecalled().run());
        allLocks.forEach(BlockingLocks::wake);
    }

    /** Waits for the running turns, and drops the others. */
    void close() {
        threads.getQueue().clear();
        threads.shutdown();
        try {
            threads.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private record ThreadState(CommandExecutor executor, BlockingLocks locks) {}

    private record Task(Runnable turn, Runnable ifRecalled) implements Runnable {

        @Override
        public void run() {
            turn.run();
        }
    }
}
