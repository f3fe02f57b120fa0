package io.mortise.search;

import io.mortise.api.command.CommandException;
import io.mortise.search.aggregate.Pipeline;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The unread rows of one index's aggregations. A cursor that is not read in time is dropped. */
final class Cursors {

    static final int CAPACITY = 128;
    static final int MAX_IDLE_MILLIS = 300_000;
    static final int DEFAULT_COUNT = 1000;

    private static final long SWEEP_INTERVAL_MILLIS = 10_000;

    private final Map<Long, Cursor> open = new HashMap<>();
    private boolean isSweepScheduled;

    /** Rows for one reply, with the ID of the cursor for the rest, which is 0 after the last. */
    record Page(int total, List<List<@Nullable Object>> rows, long next) {}

    private record Cursor(Pipeline.Result result, int position, int count, int idleMillis, long expiresAt) {}

    synchronized Page start(Pipeline.Result result, int count, int idleMillis, long now) {
        if (size(now) >= CAPACITY && result.rows().size() >= count) {
            throw new CommandException("Too many cursors allocated for index");
        }
        // Whoever knows the ID can read the rows, so it must not be guessable. 53 bits suit JavaScript's numbers.
        return page(new SecureRandom().nextLong(1, 1L << 53), new Cursor(result, 0, count, idleMillis, 0), count, now);
    }

    /** A count of 0 means the same as before. */
    synchronized Page read(long id, int count, long now) {
        Cursor cursor = remove(id, now);
        if (cursor == null) {
            throw new CommandException("Cursor not found, id: " + id);
        }
        return page(id, cursor, count == 0 ? cursor.count() : count, now);
    }

    synchronized boolean delete(long id, long now) {
        return remove(id, now) != null;
    }

    synchronized int size(long now) {
        open.values().removeIf(cursor -> cursor.expiresAt() < now);
        return open.size();
    }

    /** Frees the rows of expired cursors, also if no cursor is ever used again. */
    private void scheduleSweep(long now) {
        isSweepScheduled = true;
        CompletableFuture.delayedExecutor(SWEEP_INTERVAL_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> sweep(now + SWEEP_INTERVAL_MILLIS));
    }

    private synchronized void sweep(long now) {
        isSweepScheduled = false;
        if (size(now) > 0) {
            scheduleSweep(now);
        }
    }

    private @Nullable Cursor remove(long id, long now) {
        return size(now) == 0 ? null : open.remove(id);
    }

    private Page page(long id, Cursor cursor, int count, long now) {
        List<List<@Nullable Object>> rows = cursor.result().rows();
        int end = (int) Math.min(rows.size(), (long) cursor.position() + count);
        boolean staysOpen = end - cursor.position() == count; // As in Redis, only a page that is not full is the last.
        if (staysOpen) {
            open.put(id, new Cursor(cursor.result(), end, count, cursor.idleMillis(), now + cursor.idleMillis()));
            if (!isSweepScheduled) {
                scheduleSweep(now);
            }
        }
        return new Page(cursor.result().total(), rows.subList(cursor.position(), end), staysOpen ? id : 0);
    }
}
