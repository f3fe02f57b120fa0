package io.mortise.storage;

import static java.util.Objects.requireNonNull;

import io.mortise.api.engine.Entry;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.engine.Pieces;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies one large value to the new store, a few pieces each time it takes the lock. It copies a frozen view, and then
 * repeats the changes that were made meanwhile. If the key is deleted, overwritten or renamed, the {@link Mirror} drops
 * this copy, and it stops.
 */
final class LargeValueCopy {

    private static final int CHANGES_PER_LOCK = 256;
    private static final int BYTES_PER_LOCK = 1 << 20;

    final Key key;
    private final Mirror mirror;
    private final Runnable pause;
    private final List<Consumer<Value>> pieces = new ArrayList<>();
    private long bytesInPieces;

    /** Guarded by the partition's lock, like the next. */
    private final Queue<Consumer<Entry>> deferred = new ArrayDeque<>();

    private int arrivals;
    private ValueType type = ValueType.STRING;
    private @Nullable FrozenValue frozen;

    /** {@code pause} runs between locks. If it throws {@link CancellationException}, the key is queued again. */
    LargeValueCopy(Mirror mirror, Key key, Runnable pause) {
        this.mirror = mirror;
        this.key = key;
        this.pause = pause;
    }

    /** The caller must hold no lock. */
    void run() {
        try {
            mirror.migration.withPartition(mirror.partitionOf(key), this::begin);
            if (frozen != null) {
                Pieces.forEach(type, frozen.value(), this::gather);
                withTargetEntry(this::addPieces);
            }
            while (isActive()) {
                withTargetEntry(this::catchUp);
            }
        } catch (Dropped e) {
            pieces.clear();
        } catch (CancellationException e) {
            mirror.migration.withPartition(mirror.partitionOf(key), this::undo);
            throw e;
        } finally {
            if (frozen != null) {
                frozen.close();
            }
        }
    }

    void defer(Consumer<Entry> change) {
        deferred.add(change);
        arrivals++;
    }

    private void begin() {
        mirror.pendingKeys.remove(key);
        Entry entry = mirror.source(key).find(key);
        if (entry == null || mirror.target(key).find(key) != null || mirror.copyIfSmall(key, entry)) {
            return;
        }
        type = entry.type();
        Entry targetEntry = mirror.target(key).create(key, type);
        targetEntry.setExpiresAt(entry.expiresAt());
        targetEntry.setUsage(entry.usage());
        targetEntry.commit();
        frozen = entry.freeze();
        mirror.setTransfer(this);
    }

    private void undo() {
        if (isActive()) {
            mirror.setTransfer(null);
            mirror.pendingKeys.add(key);
            requireNonNull(mirror.target(key).find(key)).delete();
        }
    }

    private void gather(long bytes, Consumer<Value> piece) {
        pieces.add(piece);
        bytesInPieces += bytes;
        if (pieces.size() == CHANGES_PER_LOCK || bytesInPieces >= BYTES_PER_LOCK) {
            withTargetEntry(this::addPieces);
        }
    }

    private void addPieces(Entry targetEntry) {
        Value value = targetEntry.value();
        pieces.forEach(piece -> piece.accept(value));
        pieces.clear();
        bytesInPieces = 0;
        arrivals = 0;
    }

    /** Repeats more changes than have arrived since the last time, so it ends however fast clients write. */
    private void catchUp(Entry targetEntry) {
        for (int count = arrivals + CHANGES_PER_LOCK; count > 0 && !deferred.isEmpty(); count--) {
            deferred.remove().accept(targetEntry);
        }
        arrivals = 0;
        if (deferred.isEmpty()) {
            mirror.setTransfer(null);
        }
    }

    private void withTargetEntry(Consumer<Entry> action) {
        pause.run();
        boolean ran = mirror.migration.withPartition(mirror.partitionOf(key), () -> {
            mirror.check();
            if (!isActive()) {
                throw new Dropped();
            }
            Entry targetEntry = requireNonNull(mirror.target(key).find(key));
            action.accept(targetEntry);
            targetEntry.commit();
            mirror.target(key).tidy();
        });
        if (!ran) {
            throw new Dropped();
        }
    }

    private boolean isActive() {
        return equals(mirror.transferOf(key));
    }

    /** Leaves the visit of the frozen value, which has no other way out. */
    private static final class Dropped extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
