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
 * Gives one large value its twin, a few pieces for each lock. It copies a frozen view, and then repeats the changes that
 * were made meanwhile. If the key is deleted, overwritten or renamed, the mirror drops the transfer, and it stops.
 */
final class Transfer {

    private static final int CHANGES_PER_LOCK = 256;
    private static final int BYTES_PER_LOCK = 1 << 20;

    final Key key;
    private final Mirror mirror;
    private final Runnable pause;
    private final List<Consumer<Value>> pieces = new ArrayList<>();
    private long bytesInPieces;

    /** Guarded by the partition's lock, like the next. */
    private final Queue<Consumer<Entry>> putOff = new ArrayDeque<>();

    private int arrivals;
    private ValueType type = ValueType.STRING;
    private @Nullable FrozenValue frozen;

    /** The pause is run between locks, and may throw {@link CancellationException}, which leaves the key owed. */
    Transfer(Mirror mirror, Key key, Runnable pause) {
        this.mirror = mirror;
        this.key = key;
        this.pause = pause;
    }

    /** Needs no lock held. */
    void run() {
        try {
            mirror.handover.withPartition(mirror.partitionOf(key), this::begin);
            if (frozen != null) {
                Pieces.forEach(type, frozen.value(), this::gather);
                withTwin(this::addPieces);
            }
            while (isUnderWay()) {
                withTwin(this::catchUp);
            }
        } catch (Dropped e) {
            pieces.clear();
        } catch (CancellationException e) {
            mirror.handover.withPartition(mirror.partitionOf(key), this::undo);
            throw e;
        } finally {
            if (frozen != null) {
                frozen.close();
            }
        }
    }

    void putOff(Consumer<Entry> change) {
        putOff.add(change);
        arrivals++;
    }

    private void begin() {
        mirror.owed.remove(key);
        Entry entry = mirror.source(key).find(key);
        if (entry == null || mirror.target(key).find(key) != null || mirror.copyIfSmall(key, entry)) {
            return;
        }
        type = entry.type();
        Entry twin = mirror.target(key).create(key, type);
        twin.setExpiresAt(entry.expiresAt());
        twin.setUsage(entry.usage());
        twin.commit();
        frozen = entry.freeze();
        mirror.setTransfer(this);
    }

    private void undo() {
        if (isUnderWay()) {
            mirror.setTransfer(null);
            mirror.owed.add(key);
            requireNonNull(mirror.target(key).find(key)).delete();
        }
    }

    private void gather(long bytes, Consumer<Value> piece) {
        pieces.add(piece);
        bytesInPieces += bytes;
        if (pieces.size() == CHANGES_PER_LOCK || bytesInPieces >= BYTES_PER_LOCK) {
            withTwin(this::addPieces);
        }
    }

    private void addPieces(Entry twin) {
        Value value = twin.value();
        pieces.forEach(piece -> piece.accept(value));
        pieces.clear();
        bytesInPieces = 0;
        arrivals = 0;
    }

    /** Repeats more changes than have arrived since the last time, so it ends however fast clients write. */
    private void catchUp(Entry twin) {
        for (int count = arrivals + CHANGES_PER_LOCK; count > 0 && !putOff.isEmpty(); count--) {
            putOff.remove().accept(twin);
        }
        arrivals = 0;
        if (putOff.isEmpty()) {
            mirror.setTransfer(null);
        }
    }

    private void withTwin(Consumer<Entry> action) {
        pause.run();
        boolean ran = mirror.handover.withPartition(mirror.partitionOf(key), () -> {
            mirror.check();
            if (!isUnderWay()) {
                throw new Dropped();
            }
            Entry twin = requireNonNull(mirror.target(key).find(key));
            action.accept(twin);
            twin.commit();
            mirror.target(key).tidy();
        });
        if (!ran) {
            throw new Dropped();
        }
    }

    private boolean isUnderWay() {
        return equals(mirror.transferOf(key));
    }

    /** Leaves the visit of the frozen value, which has no other way out. */
    private static final class Dropped extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
