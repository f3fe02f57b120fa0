package io.mortise.monitoring;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A counter that a background thread raises every few milliseconds. Reading it costs one load, where reading the clock
 * costs a tenth of a {@code GET}. A command during which the counter has not changed cannot have been slow.
 *
 * <p>The thread sleeps while the server is idle.
 */
final class Ticker implements AutoCloseable {

    /** A command that takes this long sees a tick, even if the thread is woken late. */
    static final long ALWAYS_DETECTED_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(4);

    /** The thread ticks this often after the last batch of commands has started. */
    private static final int TICKS_BEFORE_SLEEP = 25;

    private final Thread thread = new Thread(this::run, "mortise-ticker");
    private volatile long ticks;
    private volatile long ticksAtLastUse;
    private volatile boolean asleep;
    private volatile boolean closed;

    void start() {
        thread.start();
    }

    long ticks() {
        return ticks;
    }

    /** Commands are about to run, so the counter has to keep moving. */
    void keepAwake() {
        long now = ticks;
        if (ticksAtLastUse != now) {
            ticksAtLastUse = now;
        }
        if (asleep) {
            LockSupport.unpark(thread);
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only this thread writes the counter.
    private void run() {
        while (!closed) {
            LockSupport.parkNanos(PERIOD_NANOS);
            ticks++;
            asleep = true;
            while (!closed && ticks - ticksAtLastUse > TICKS_BEFORE_SLEEP) {
                LockSupport.park();
            }
            asleep = false;
        }
    }
}
