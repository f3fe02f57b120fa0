package io.mortise.dispatch;

import io.mortise.api.bytes.Bytes;
import io.mortise.core.frontend.ClientSocket;
import io.mortise.core.frontend.RequestSink;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** One connection on an I/O thread of its own, for one thread, which also runs the tasks that the kernel gives that thread. */
final class DirectClient implements ClientSocket {

    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final Timer timer = new Timer();
    private final RequestSink sink;
    private long awaitedBytes;

    DirectClient(SocketlessServer server) {
        sink = server.ioThread(timer).connect(this);
    }

    /** Returns once the requests have been answered, with exactly that many bytes. */
    void call(ByteBuffer requests, int replyBytes) {
        awaitedBytes = replyBytes;
        sink.received(requests::get, requests.remaining());
        while (awaitedBytes > 0) {
            Runnable task = tasks.poll();
            if (task != null) {
                task.run();
            }
        }
    }

    @Override
    public void send(Bytes bytes) {
        awaitedBytes -= bytes.length();
        if (awaitedBytes < 0 || bytes.at(0) == '-') {
            throw new IllegalStateException("Unexpected replies: " + bytes);
        }
    }

    @Override
    public String remoteAddress() {
        return "127.0.0.1:0";
    }

    @Override
    public String localAddress() {
        return remoteAddress();
    }

    @Override
    public void setReading(boolean reading) {}

    @Override
    public boolean isCongested() {
        return false;
    }

    @Override
    public long pendingOutput() {
        return 0;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    @Override
    public void abort() {
        close();
    }

    /** Hands each task to the client's thread when it is due. The checks of time limits have nothing to do here. */
    private final class Timer extends ScheduledThreadPoolExecutor {

        Timer() {
            super(1);
        }

        @Override
        public void execute(Runnable task) {
            tasks.add(task);
        }

        @Override
        public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
            return super.schedule(() -> tasks.add(task), delay, unit);
        }

        @Override
        public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long first, long delay, TimeUnit unit) {
            return schedule(task, first, unit);
        }
    }
}
