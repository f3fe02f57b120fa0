package io.mortise.core.keyspace;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.snapshot.KeyVisitor;
import io.mortise.api.snapshot.Snapshot;
import io.mortise.core.keyspace.Capture.FrozenKey;
import io.mortise.core.lock.Locks;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.lock.PatientLocks;
import io.mortise.core.memory.Heap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot. It pins the stores that the databases had when it began, so a flush or a swap does not disturb it, and
 * walks them a few keys at a time: it freezes them under the partition's lock, and visits them outside it.
 *
 * <p>After a failure it visits nothing more, but still walks every partition that it can, to clear the marks.
 */
final class SnapshotWalk implements Snapshot {

    private static final int KEYS_PER_STEP = 256;

    /** Writes wait while old values take this part of the heap's room for data. */
    private static final int SET_ASIDE_SHARE = 8;

    private final Databases databases;
    private final Runnable onEnd;
    private final long journalPosition;
    private final Map<String, Bytes> libraries;
    private final long[] sizes;
    private final long[] expiringSizes;
    private final List<Capture> captures = new ArrayList<>();
    private final SetAside setAside;
    private volatile boolean cancelled;
    private volatile @Nullable Throwable failure;

    /** Begins it, for a caller that holds the gate. */
    SnapshotWalk(Databases databases, Supplier<Subscription> writePause, Runnable onEnd) {
        Heap heap = databases.budget().heap();
        this.setAside = new SetAside(
                heap.dataLimit() / SET_ASIDE_SHARE,
                writePause,
                heap::hasRoomForData,
                () -> fail(new IOException("The Java heap has no room for the old values of the keys that changed")));
        this.databases = databases;
        this.onEnd = onEnd;
        this.journalPosition = databases.journal.position();
        this.libraries = databases.libraries().all();
        this.sizes = new long[databases.count()];
        this.expiringSizes = new long[databases.count()];
        for (Database database : databases.all()) {
            Contents contents = database.contents();
            sizes[database.index] = contents.size();
            expiringSizes[database.index] = contents.expiringSize();
            if (sizes[database.index] > 0) {
                captures.add(new Capture(database.index, contents, setAside, databases.budget()));
            }
        }
        captures.forEach(capture -> capture.contents.pin(capture));
    }

    @Override
    public long journalPosition() {
        return journalPosition;
    }

    @Override
    public Map<String, Bytes> libraries() {
        return libraries;
    }

    @Override
    public long size(int database) {
        return sizes[database];
    }

    @Override
    public long expiringSize(int database) {
        return expiringSizes[database];
    }

    @Override
    public boolean walk(KeyVisitor visitor) throws IOException {
        try (Locks own = new Locks(databases.gate)) {
            PatientLocks locks = new PatientLocks(own);
            for (Capture capture : captures) {
                for (int partition = 0; partition < PartitionLocks.COUNT; partition++) {
                    walk(locks, capture, partition, visitor);
                }
                locks.withGate(capture.contents::unpin);
            }
        } catch (RuntimeException | Error e) {
            fail(e);
        } finally {
            try {
                visitSetAside(visitor); // Writers may be waiting for room there.
            } finally {
                databases.budget().setSnapshotHoldsOldValues(false);
                onEnd.run();
            }
        }
        if (failure instanceof IOException e) {
            throw e;
        }
        if (failure != null) {
            throw new IOException("The snapshot failed: " + failure, failure);
        }
        return !cancelled;
    }

    @Override
    public void cancel() {
        cancelled = true;
        captures.forEach(Capture::abandon);
    }

    private void walk(PatientLocks locks, Capture capture, int partition, KeyVisitor visitor) {
        List<FrozenKey> found = new ArrayList<>();
        AtomicBoolean ended = new AtomicBoolean();
        while (!ended.get()) {
            try {
                locks.withPartition(
                        capture.contents::locks,
                        partition,
                        () -> ended.set(capture.advance(partition, KEYS_PER_STEP, found::add)));
            } catch (RuntimeException | Error e) {
                fail(e);
                ended.set(true);
            }
            found.forEach(key -> visit(key, visitor));
            found.clear();
            visitSetAside(visitor);
        }
    }

    private void visitSetAside(KeyVisitor visitor) {
        for (FrozenKey key = setAside.poll(); key != null; key = setAside.poll()) {
            visit(key, visitor);
        }
    }

    private void visit(FrozenKey key, KeyVisitor visitor) {
        try (FrozenValue frozen = key.frozen()) {
            if (!cancelled) {
                visitor.visit(key.database(), key.name(), key.type(), frozen.value(), key.expiresAt());
            }
        } catch (IOException | RuntimeException | Error e) {
            fail(e);
        }
    }

    private void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        cancel();
    }
}
