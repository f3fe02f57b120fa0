package io.mortise.resp;

import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.Promise;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Netty's I/O threads, with a stop that leaves no thread behind. A plain group learns of each thread's end through Netty's
 * global executor, whose own thread cannot be stopped, and lingers for a second.
 */
final class IoThreadGroup extends MultiThreadIoEventLoopGroup {

    private final IoThreadFactory factory;

    IoThreadGroup(int count, IoThreadFactory factory, IoHandlerFactory handlers) {
        super(count, factory, handlers);
        this.factory = factory;
    }

    @Override
    protected IoEventLoop newChild(Executor executor, IoHandlerFactory handlers, Object... arguments) {
        return new Loop(this, executor, handlers);
    }

    /** Closes every socket, and waits until the threads have ended. */
    void stop() {
        shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
        factory.awaitThreads();
    }

    /** The action that runs one round of a thread's loop, without waiting, from within one of that thread's tasks. */
    static Runnable pollOf(EventExecutor thread) {
        return ((Loop) thread)::poll;
    }

    private static final class Loop extends SingleThreadIoEventLoop {
        private static final long TASK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

        private final Promise<Void> ended = ImmediateEventExecutor.INSTANCE.newPromise();

        Loop(IoThreadGroup group, Executor executor, IoHandlerFactory handlers) {
            super(group, executor, handlers);
        }

        @Override
        public Future<?> terminationFuture() {
            return ended;
        }

        @Override
        protected void run() {
            try {
                super.run();
            } finally {
                ended.trySuccess(null);
            }
        }

        private void poll() {
            execute(() -> {}); // While a task is pending, the loop does not wait for the sockets.
            runIo();
            runAllTasks(TASK_NANOS);
        }
    }
}
