package io.mortise.core.connection;

import io.mortise.core.execution.KeyPrefetcher;
import java.util.ArrayList;
import java.util.List;

/**
 * The connections of one I/O thread that have requests to run. They run in one task, after the event loop has read from
 * every socket that was ready.
 *
 * <p>The keys of several connections are prefetched together. So even clients that do not pipeline get the benefit of
 * overlapping cache misses.
 */
final class RequestBatch {

    private final EventLoop loop;
    private final KeyPrefetcher prefetcher;
    private final Runnable task = this::run;
    private List<Member> members = new ArrayList<>();
    private List<Member> current = List.of();
    private boolean running;

    RequestBatch(EventLoop loop, KeyPrefetcher prefetcher) {
        this.loop = loop;
        this.prefetcher = prefetcher;
    }

    /** Gives the connection one turn in the next batch. */
    void add(Member connection) {
        members.add(connection);
        if (members.size() == 1 && !running) {
            loop.execute(task);
        }
    }

    /** Gives each connection that has been added its turn. */
    void run() {
        List<Member> batch = members;
        members = new ArrayList<>(batch.size());
        current = batch;
        running = true;
        try {
            giveTurns(batch);
        } finally {
            current = List.of();
            running = false;
            prefetcher.clear();
            if (!members.isEmpty()) {
                loop.executeAfterReading(task);
            }
        }
    }

    /** Like {@link #run}, from within a turn that takes long. The connections that wait behind that turn get one too. */
    void runWithinTurn() {
        members.addAll(current);
        run();
    }

    private void giveTurns(List<Member> batch) {
        for (int next = 0; next < batch.size(); ) {
            int end = next;
            while (end < batch.size() && !prefetcher.isFull()) {
                batch.get(end++).offerKeys(prefetcher);
            }
            prefetcher.prefetch();
            while (next < end) {
                batch.get(next++).takeTurn();
            }
        }
    }

    /** A connection in a batch. Its methods throw nothing, so one connection's failure does not reach the others. */
    interface Member {

        /** Parses the first requests, and adds them to the prefetcher. */
        void offerKeys(KeyPrefetcher prefetcher);

        /** Runs some requests, and sends their replies. */
        void takeTurn();
    }
}
