package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Key;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.store.KeyHasher;
import io.mortise.core.store.LockedStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Walks the keys of a database for one command.
 *
 * <p>A scan cursor is a partition's number above a 32-bit position in that partition. So it needs no state on the
 * server, and stays below 2^53.
 */
final class KeyScanner {

    private static final long END_CURSOR = PartitionLocks.COUNT * Partition.END;

    /** A scan with this many keys ends early at a busy partition. One with fewer starts again, to keep its page whole. */
    private static final int ENOUGH_KEYS = 1000;

    private static final long PAUSE_NANOS = 50_000;

    private static final int MAX_HIDDEN_DRAWS = 100;

    /** The most keys of other slots that are passed in search of one slot's, on a cluster node. */
    private static final int SLOT_BATCH = 32;

    private final KeyspaceAccess access;
    private final Database database;
    private final LockedStore store;
    private final KeyHasher hasher;

    KeyScanner(KeyspaceAccess access, Database database) {
        this.access = access;
        this.database = database;
        this.store = database.store();
        this.hasher = access.lookup.hasher();
    }

    /** Without the gate, it locks one partition at a time. */
    long scan(long cursor, int count, BiConsumer<Bytes, Entry> visitor) {
        return scanUpTo(END_CURSOR, cursor, count, visitor);
    }

    /** Like {@link #scan}, within the run of cursors that holds the slot's keys. */
    long scanSlot(int slot, long cursor, int count, BiConsumer<Bytes, Entry> visitor) {
        long first = (slot % PartitionLocks.COUNT) * Partition.END + hasher.firstPosition(slot);
        long end = first + (Partition.END >>> hasher.slotBits());
        long next = Math.max(first, cursor);
        long visited = 0;
        do {
            next = scanUpTo(end, next, (int) Math.min(SLOT_BATCH, count - visited), (name, entry) -> {
                if (hasher.key(name).slot() == slot) {
                    visitor.accept(name, entry);
                }
            });
            visited += SLOT_BATCH;
        } while (next != 0 && visited < count);
        return next;
    }

    private long scanUpTo(long end, long cursor, int count, BiConsumer<Bytes, Entry> visitor) {
        ThreadLocks locks = access.lookup.locks();
        List<Bytes> names = new ArrayList<>();
        long next = store.wasEverFilled() ? cursor : END_CURSOR;
        for (long visited = 0; visited < count && next >= 0 && next < end; visited += names.size()) {
            int partition = (int) (next / Partition.END);
            names.clear();
            if (locks.isExclusive()) {
                next = scanPartition(next, (int) (count - visited), names, visitor);
            } else if (!store.counts().hasKeys(partition)) {
                next = (partition + 1) * Partition.END;
            } else if (locks.tryLock(store.locks(), partition)) {
                long from = next;
                int wanted = (int) (count - visited);
                next = runAndUnlock(() -> scanPartition(from, wanted, names, visitor));
            } else if (visited < ENOUGH_KEYS) {
                throw new PartitionBusyException();
            } else {
                break;
            }
        }
        return next >= 0 && next < end ? next : 0;
    }

    /** Waiting cannot deadlock, since the thread holds no partition meanwhile. */
    <T extends @Nullable Object> T withKey(Bytes name, Function<Key, T> reader) {
        ThreadLocks locks = access.lookup.locks();
        Key key = hasher.key(name);
        if (locks.isExclusive()) {
            return reader.apply(key);
        }
        if (locks.holdsPartitions()
                || access.command().has(Flag.WRITE)
                || !access.command().hasFixedScope(Scope.CONCURRENT)) {
            throw access.misuse("touched a key that it does not declare");
        }
        while (!locks.tryLock(store.locks(), key.partition(PartitionLocks.COUNT))) {
            if (!access.command().has(Flag.LONG_RUNNING)) {
                throw new PartitionBusyException();
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        return runAndUnlock(() -> reader.apply(key));
    }

    /** Needs the gate. */
    long keysInSlot(int slot, long limit, Consumer<Bytes> visitor) {
        long next = hasher.firstPosition(slot);
        long end = store.wasEverFilled() ? next + (Partition.END >>> hasher.slotBits()) : 0;
        List<Bytes> names = new ArrayList<>();
        long visited = 0;
        while (next < end && visited < limit) {
            names.clear();
            Partition partition = store.store().partition(slot % PartitionLocks.COUNT);
            next = partition.scan(
                    next, SLOT_BATCH, entry -> names.add(entry.name().copy()));
            for (Bytes name : names) {
                Key key = hasher.key(name);
                if (visited < limit && key.slot() == slot && access.peek(database, key) != null) {
                    visitor.accept(name);
                    visited++;
                }
            }
        }
        return visited;
    }

    /**
     * Needs the gate. Each expired key that is drawn is deleted, so the loop ends. While expired keys are only hidden,
     * one of them may have to do.
     */
    @Nullable
    Bytes randomKey() {
        RandomGenerator random = access.unit.random();
        for (long size = store.size(), draws = 1; size > 0; size = store.size(), draws++) {
            Bytes name = partitionHolding(random.nextLong(size))
                    .random(random)
                    .name()
                    .copy();
            if (access.peek(database, hasher.key(name)) != null
                    || (draws >= MAX_HIDDEN_DRAWS && access.lookup.isExpirySuspended())) {
                return name;
            }
        }
        return null;
    }

    /** The deletion of expired keys has to be journalled before their partition is unlocked. */
    private <T extends @Nullable Object> T runAndUnlock(Supplier<T> reader) {
        try {
            return reader.get();
        } finally {
            try {
                access.unit.commit();
                access.unit.afterCommit();
            } finally {
                access.lookup.locks().unlock();
            }
        }
    }

    private long scanPartition(long cursor, int count, List<Bytes> names, BiConsumer<Bytes, Entry> visitor) {
        long position = cursor % Partition.END;
        Partition partition = store.store().partition((int) (cursor / Partition.END));
        long next =
                partition.scan(position, count, entry -> names.add(entry.name().copy()));
        for (Bytes name : names) {
            Entry live = access.peek(database, hasher.key(name));
            if (live != null) {
                visitor.accept(name, live);
            }
        }
        return cursor + next - position;
    }

    private Partition partitionHolding(long keyNumber) {
        long rest = keyNumber;
        for (int index = 0; ; index++) {
            Partition partition = store.store().partition(index);
            rest -= partition.size();
            if (rest < 0) {
                return partition;
            }
        }
    }
}
