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
 * Keeps a new store equal to one in use, as far as it has been filled.
 *
 * <p>The old store stays the truth, and answers every read. A key that exists in the new store too has a <em>twin</em>
 * there, and each change is repeated on the twin under the same lock, so there is never a backlog to catch up on. New
 * keys get a twin at once, and the {@link Move} gives one to the others. The one exception is the key of the {@link
 * Transfer} under way, whose twin is unfinished: its changes wait in the transfer.
 *
 * <p>Whatever goes wrong in the new store is kept from clients. It ends the mirroring, and the move gives up.
 *
 * <p>Methods that take a key need the lock of its partition.
 */
final class Mirror {

    /** Values up to these sizes are copied under one lock. */
    private static final int MOST_ELEMENTS = 512;

    private static final int LONGEST_STRING = 256 << 10;

    final StoreMigration handover;

    /** Keys that may lack a twin, and that the walk may have passed. */
    final Set<Key> owed = ConcurrentHashMap.newKeySet();

    private volatile @Nullable Transfer transfer;
    private volatile @Nullable Throwable failure;

    Mirror(StoreMigration handover) {
        this.handover = handover;
    }

    int partitionOf(Key key) {
        return key.partition(handover.partitions());
    }

    Partition source(Key key) {
        return handover.source().partition(partitionOf(key));
    }

    Partition target(Key key) {
        return handover.target().partition(partitionOf(key));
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
        if (handover.isFull()) {
            throw new IllegalStateException("the new store is full");
        }
    }

    /** Gives a small value that has no twin one, and tells whether it is small. */
    boolean copyIfSmall(Key key, Entry entry) {
        if (entry.value().size() > (entry.type() == ValueType.STRING ? LONGEST_STRING : MOST_ELEMENTS)) {
            return false;
        }
        Entry twin = Pieces.copy(entry, target(key), key);
        twin.setUsage(entry.usage());
        twin.commit();
        return true;
    }

    /** Sees to it that a key which has no twin gets one, now or later. */
    void follow(Key key, Entry entry) {
        if (!copyIfSmall(key, entry)) {
            owed.add(key.copy());
        }
    }

    /** The transfer that is filling the key's twin, if any. */
    @Nullable
    Transfer transferOf(Key key) {
        Transfer current = transfer;
        return current != null && current.key.equals(key) ? current : null;
    }

    /** Notes the transfer that begins or, given null, that it has ended. */
    void setTransfer(@Nullable Transfer current) {
        transfer = current;
    }
}
