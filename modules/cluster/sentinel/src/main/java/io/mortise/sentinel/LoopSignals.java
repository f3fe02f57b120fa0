package io.mortise.sentinel;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** What other classes ask of the sentinel's loop, and what they need to know about its timing. */
final class LoopSignals {
    /** A longer gap between two turns means that this process was held up. */
    private static final long STALL_MILLIS = 1_000;

    private final Semaphore wakeUps = new Semaphore(0);
    private final AtomicBoolean unsaved = new AtomicBoolean();
    private long lastTurn = Clock.now();
    private long awakeSince = Clock.now();

    /** Makes the loop take a turn now. Any thread may call this. */
    void wake() {
        wakeUps.release();
    }

    /** Marks the config file as out of date, so that the loop saves it soon. */
    void changed() {
        unsaved.set(true);
    }

    /** Returns whether the config file is out of date, and clears that mark. */
    boolean takeUnsaved() {
        return unsaved.getAndSet(false);
    }

    /** Waits until {@link #wake} is called or the time is over. */
    void awaitWakeUp(long millis) throws InterruptedException {
        if (wakeUps.tryAcquire(millis, TimeUnit.MILLISECONDS)) {
            wakeUps.drainPermits();
        }
    }

    /** Records that a turn of the loop begins. The caller holds the sentinel's monitor. */
    void beginTurn() {
        if (Clock.since(lastTurn) > STALL_MILLIS) {
            awakeSince = Clock.now();
        }
        lastTurn = Clock.now();
    }

    /** When this process started, or last resumed from a pause. The caller holds the sentinel's monitor. */
    long awakeSince() {
        return awakeSince;
    }
}
