package io.mortise.core.keyspace;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Counters that each thread keeps for itself, and that are summed under the gate. */
public final class Statistics {

    private final List<Tally> tallies = new CopyOnWriteArrayList<>();

    private final long[] retired = new long[Counter.values().length];

    public final Rate inputRate = new Rate(() -> total(Counter.TOTAL_NET_INPUT_BYTES));
    public final Rate outputRate = new Rate(() -> total(Counter.TOTAL_NET_OUTPUT_BYTES));

    Tally newTally() {
        Tally tally = new Tally();
        tallies.add(tally);
        return tally;
    }

    /** Keeps the counts of a tally that will count no more. */
    synchronized void retire(Tally tally) {
        tallies.remove(tally);
        Arrays.setAll(retired, index -> retired[index] + tally.counts[index]);
    }

    void sampleRates() {
        long now = System.nanoTime();
        inputRate.sampleIfDue(now);
        outputRate.sampleIfDue(now);
    }

    /** Counts from zero again, except the changes, by which saves are timed. */
    public synchronized void reset() {
        for (Counter counter : EnumSet.complementOf(EnumSet.of(Counter.KEYSPACE_CHANGES))) {
            retired[counter.ordinal()] -= total(counter);
        }
    }

    public synchronized long total(Counter counter) {
        return retired[counter.ordinal()]
                + tallies.stream()
                        .mapToLong(tally -> tally.counts[counter.ordinal()])
                        .sum();
    }

    /** What is counted, named as in {@code INFO}. */
    public enum Counter {
        TOTAL_CONNECTIONS_RECEIVED,
        TOTAL_COMMANDS_PROCESSED,
        TOTAL_NET_INPUT_BYTES,
        TOTAL_NET_OUTPUT_BYTES,
        EXPIRED_KEYS,
        EXPIRED_SUBKEYS,
        EVICTED_KEYS,
        EVICTED_CLIENTS,
        REJECTED_CONNECTIONS,
        CLIENT_QUERY_BUFFER_LIMIT_DISCONNECTIONS,
        CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS,
        KEYSPACE_HITS,
        KEYSPACE_MISSES,
        KEYSPACE_CHANGES,
        TOTAL_READS_PROCESSED,
        TOTAL_WRITES_PROCESSED,
        /** The keys that flushes have dropped with their store, without visiting them. */
        LAZYFREED_OBJECTS
    }

    /** One thread's counts. */
    public static final class Tally {

        private static final int PADDING = 8;

        private final long[] counts = new long[Counter.values().length + PADDING];

        public void add(Counter counter, long amount) {
            counts[counter.ordinal()] += amount;
        }
    }
}
