package io.mortise.persistence;

import io.mortise.spi.storage.Storage;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Decides when the AOF is rewritten for the sake of new checkpoints. Such a rewrite is cheap, since it writes only what
 * has changed, and it shortens what a start has to replay. It still writes the other databases in full, so it is never
 * done before the incremental files are as large as the base file. Only the scheduler's thread uses this class.
 */
final class CheckpointPolicy {

    /** When writes pause this long, {@code checkpoint-size} divided by {@link #PAUSE_SHARE} is enough. */
    private static final long PAUSE_MILLIS = 1000;

    private static final int PAUSE_SHARE = 16;

    /** Reading a changed record costs a replay about as much as this many bytes of the AOF do. */
    private static final int BYTES_PER_CHANGE = 160;

    private final PersistenceContext context;
    private final AppendOnlyFile appendOnly;
    private long lastSize;
    private long grewAt;

    CheckpointPolicy(PersistenceContext context, AppendOnlyFile appendOnly) {
        this.context = context;
        this.appendOnly = appendOnly;
    }

    boolean isDue() {
        Set<Integer> wanted = databases();
        Set<Integer> present = appendOnly.checkpointed();
        if ((wanted.isEmpty() && present.isEmpty())
                || !appendOnly.isLive()
                || context.settings().rewriteGrowth.get() == 0
                || !appendOnly.history().mayRetry()) {
            return false;
        }
        long limit = context.settings().checkpointSize.get();
        long base = appendOnly.sizeOfBase();
        long tail = appendOnly.size() - base;
        boolean paused = hasPaused();
        if (base > limit && present.isEmpty() && holdsAllKeys(wanted)) {
            return true; // The data has moved to such an engine, and the base file can go.
        }
        long changes = wanted.stream()
                .mapToLong(context.server().storage()::changesSinceCheckpoint)
                .sum();
        long replayCost = Math.max(tail, changes * BYTES_PER_CHANGE);
        if (tail > base && replayCost > (paused ? limit / PAUSE_SHARE : limit)) {
            return !wanted.isEmpty() || base <= limit;
        }
        boolean holdsDeadData = !wanted.containsAll(present)
                || present.stream().anyMatch(context.server().storage()::isCheckpointStale);
        return holdsDeadData && base <= limit;
    }

    /** The databases that have keys on an engine with checkpoints. Safe on any thread. */
    Set<Integer> databases() {
        Storage storage = context.server().storage();
        return IntStream.range(0, context.server().databaseCount())
                .filter(database -> storage.engine(database).hasCheckpoints() && storage.size(database) > 0)
                .boxed()
                .collect(Collectors.toSet());
    }

    private boolean holdsAllKeys(Set<Integer> databases) {
        return IntStream.range(0, context.server().databaseCount())
                .allMatch(database -> databases.contains(database)
                        || context.server().storage().size(database) == 0);
    }

    private boolean hasPaused() {
        long now = context.clock().millis();
        if (appendOnly.size() != lastSize) {
            lastSize = appendOnly.size();
            grewAt = now;
        }
        return now - grewAt >= PAUSE_MILLIS;
    }
}
