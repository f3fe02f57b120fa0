package io.mortise.resp;

import io.mortise.core.frontend.IoThread;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Makes Netty's threads with the stack size that commands need. */
final class IoThreadFactory extends DefaultThreadFactory {

    private final List<Thread> threads = new CopyOnWriteArrayList<>();

    IoThreadFactory() {
        super("mortise-io");
    }

    @Override
    protected Thread newThread(Runnable task, String name) {
        Thread thread = new FastThreadLocalThread(threadGroup, task, name, IoThread.STACK_BYTES);
        threads.add(thread);
        return thread;
    }

    /** Waits until the threads that were made have ended. */
    void awaitThreads() {
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
