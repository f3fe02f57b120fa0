package io.mortise.resp;

import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SingleThreadIoEventLoop;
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
        return new SingleThreadIoEventLoop(this, executor, handlers) {
            private final Promise<Void> ended = ImmediateEventExecutor.INSTANCE.newPromise();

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
        };
    }

    /** Closes every socket, and waits until the threads have ended. */
    void stop() {
        shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
        factory.awaitThreads();
    }
}
