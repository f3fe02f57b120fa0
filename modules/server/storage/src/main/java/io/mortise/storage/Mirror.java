package io.mortise.storage;

import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.Pieces;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ValueType;
import io.mortise.spi.storage.StoreMigration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Repeats the clients' writes on the new store during a migration.
 *
 * <p>The old store stays authoritative, and answers every read. Each change to a key that has a copy in the new store
 * is repeated on that copy under the same lock, so there is no backlog to catch up on. New keys are copied at once, and
 * {@link StoreCopy} copies the others. The exception is the key of the running {@link LargeValueCopy}: its copy is
 * unfinished, so its changes are queued there.
 *
 * <p>A failure of the new store never reaches a client. It ends the mirroring, and the migration fails.
 *
 * <p>Methods that take a key need the lock of its partition.
 */
final class Mirror {

    /** Values up to these sizes are copied under one lock. */
    private static final int MOST_ELEMENTS = 512;

    private static final int LONGEST_STRING = 256 << 10;

    final StoreMigration migration;

    /** Keys that may still need copying, although the scan may have passed them. */
    final Set<Key> pendingKeys = ConcurrentHashMap.newKeySet();

    private volatile @Nullable LargeValueCopy transfer;
    private volatile @Nullable Throwable failure;

    Mirror(StoreMigration migration) {
        this.migration = migration;
    }

    int partitionOf(Key key) {
        return key.partition(migration.partitions());
    }

    Partition source(Key key) {
        return migration.source().partition(partitionOf(key));
    }

    Partition target(Key key) {
        return migration.target().partition(partitionOf(key));
    }

    /** Does something to the new store, unless that has failed. It does not throw. */
    void attempt(Runnable action) {
        try {
            if (failure == null) {
                action.run();
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        }
    }

    /** Throws if the new store has failed, or has no room. */
    void check() {
        Throwable cause = failure;
        if (cause != null) {
            throw new IllegalStateException(cause.toString(), cause);
        }
        if (migration.isFull()) {
            throw new IllegalStateException("the new store is full");
        }
    }

    /** Copies the value if it is small, and returns whether it did. The key must not exist in the new store. */
    boolean copyIfSmall(Key key, Entry entry) {
        if (entry.value().size() > (entry.type() == ValueType.STRING ? LONGEST_STRING : MOST_ELEMENTS)) {
            return false;
        }
        Entry targetEntry = Pieces.copy(entry, target(key), key);
        targetEntry.setUsage(entry.usage());
        targetEntry.commit();
        return true;
    }

    /** Copies a key that the new store lacks, or queues it if its value is large. */
    void copyOrQueue(Key key, Entry entry) {
        if (!copyIfSmall(key, entry)) {
            pendingKeys.add(key.copy());
        }
    }

    /** The running copy of this key's large value, if any. */
    @Nullable
    LargeValueCopy transferOf(Key key) {
        LargeValueCopy current = transfer;
        return current != null && current.key.equals(key) ? current : null;
    }

    /** Sets the running copy of a large value, or null when it has ended. */
    void setTransfer(@Nullable LargeValueCopy current) {
        transfer = current;
    }
}
