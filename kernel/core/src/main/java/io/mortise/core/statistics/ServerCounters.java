package io.mortise.core.statistics;

import io.mortise.api.Subscription;
import io.mortise.spi.statistics.Counter;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Adds up the counters of all threads. Safe on any thread. */
public final class ServerCounters {

    private final List<ThreadCounters> threads = new CopyOnWriteArrayList<>();

    /** The counts of threads that have ended, less the totals at the last reset. */
    private final ThreadCounters base = new ThreadCounters();

    private final Rate inputRate = new Rate(() -> total(Counter.TOTAL_NET_INPUT_BYTES));
    private final Rate outputRate = new Rate(() -> total(Counter.TOTAL_NET_OUTPUT_BYTES));

    /** Includes a thread's counts in the totals. After the subscription is closed, the thread must count no more. */
    public Subscription register(ThreadCounters counters) {
        threads.add(counters);
        return () -> retire(counters);
    }

    public synchronized long total(Counter counter) {
        long total = base.get(counter);
        for (ThreadCounters thread : threads) {
            total += thread.get(counter);
        }
        return total;
    }

    public double inputBytesPerSecond() {
        return inputRate.perSecond();
    }

    public double outputBytesPerSecond() {
        return outputRate.perSecond();
    }

    /** Updates the rates, if that is due. Only one thread may call it. */
    public void sampleRates() {
        long now = System.nanoTime();
        inputRate.sampleIfDue(now);
        outputRate.sampleIfDue(now);
    }

    /** Counts from zero again, except the changes, by which saves are scheduled. */
    public synchronized void reset() {
        for (Counter counter : EnumSet.complementOf(EnumSet.of(Counter.KEYSPACE_CHANGES))) {
            base.add(counter, -total(counter));
        }
    }

    private synchronized void retire(ThreadCounters counters) {
        if (threads.remove(counters)) {
            for (Counter counter : Counter.values()) {
                base.add(counter, counters.get(counter));
            }
        }
    }
}
