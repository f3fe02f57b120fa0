package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.Verb;
import io.mortise.core.lock.PartitionLocks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a command that holds the gate can do to a database as a whole.
 *
 * <p>A scan cursor is a partition's number above a 32-bit position in it, so it needs no state and stays below 2^53.
 */
final class WholeDatabase {

    private static final int MAX_HIDDEN_DRAWS = 100;

    /** The most keys of other slots that are passed in search of one slot's, on a cluster node. */
    private static final int SLOT_BATCH = 32;

    private final Access access;
    private final Step step;
    private final Database database;

    WholeDatabase(Access access, Database database) {
        this.access = access;
        this.step = access.step;
        this.database = database;
    }

    long size() {
        return database.contents().size();
    }

    long scan(long cursor, int count, BiConsumer<Bytes, ValueType> visitor) {
        long end = database.contents().wasEverFilled() ? PartitionLocks.COUNT * Partition.END : 0;
        List<Bytes> names = new ArrayList<>();
        long next = cursor;
        for (long visited = 0; visited < count && next >= 0 && next < end; visited += names.size()) {
            long position = next % Partition.END;
            Partition partition = database.contents().store.partition((int) (next / Partition.END));
            names.clear();
            next += partition.scan(
                            position,
                            (int) (count - visited),
                            entry -> names.add(entry.name().copy()))
                    - position;
            for (Bytes name : names) {
                Entry live = liveEntry(name);
                if (live != null) {
                    visitor.accept(name, live.type());
                }
            }
        }
        return next >= 0 && next < end ? next : 0;
    }

    long keysInSlot(int slot, long limit, Consumer<Bytes> visitor) {
        Keys keys = step.databases.keys();
        long next = keys.firstPosition(slot);
        long end = database.contents().wasEverFilled() ? next + (Partition.END >>> keys.slotBits()) : 0;
        List<Bytes> names = new ArrayList<>();
        long visited = 0;
        while (next < end && visited < limit) {
            names.clear();
            Partition partition = database.contents().store.partition(slot % PartitionLocks.COUNT);
            next = partition.scan(
                    next, SLOT_BATCH, entry -> names.add(entry.name().copy()));
            for (Bytes name : names) {
                if (visited < limit && HashSlot.of(name) == slot && liveEntry(name) != null) {
                    visitor.accept(name);
                    visited++;
                }
            }
        }
        return visited;
    }

    /** Each expired key that is drawn is deleted, so the loop ends. While they are only hidden, one may have to do. */
    @Nullable
    Bytes randomKey() {
        for (long size = size(), draws = 1; size > 0; size = size(), draws++) {
            Bytes name = partitionHolding(step.random().nextLong(size))
                    .random(step.random())
                    .name()
                    .copy();
            if (liveEntry(name) != null || (draws >= MAX_HIDDEN_DRAWS && step.databases.isExpirySuspended())) {
                return name;
            }
        }
        return null;
    }

    void clear() {
        access.requireWriter();
        long keys = size();
        database.clear(step.databases);
        step.count(Statistics.Counter.LAZYFREED_OBJECTS, keys);
        cleared();
        if (access.isRecording()) {
            step.effects.record(database.index, Verb.FLUSHDB);
        }
    }

    /** Takes other contents, which the journal does not hear of. */
    void replaceWith(Contents replacement) {
        access.requireWriter();
        Contents old = database.contents();
        database.watches.breakWhere(key -> old.has(key) || replacement.has(key));
        database.replace(replacement);
        cleared();
    }

    void swapWith(Database other) {
        access.requireWriter();
        if (other.equals(database)) {
            return;
        }
        StorageEngine mine = database.contents().engine;
        StorageEngine theirs = other.contents().engine;
        if (!mine.equals(theirs) && !step.isRepeating()) {
            throw new CommandException("ERR cannot swap databases on different storage engines: " + database.index
                    + " is on " + mine.name() + ", and " + other.index + " on " + theirs.name());
        }
        database.swapWith(other);
        step.databases.steward.swapped();
        replaced(database);
        replaced(other);
        if (access.isRecording()) {
            step.effects.record(database.index, Verb.SWAPDB).add(database.index).add(other.index);
        }
    }

    private void cleared() {
        replaced(database);
        step.databases.budget().heap().noteRelease();
        if (step.hasListeners()) {
            step.tell(listener -> listener.cleared(database.index));
        }
    }

    private void replaced(Database changed) {
        access.noteChange();
        access.refresh();
        step.ready.signalAll(changed);
    }

    private @Nullable Entry liveEntry(Bytes name) {
        return access.peek(database, step.databases.keys().of(name));
    }

    private Partition partitionHolding(long keyNumber) {
        long rest = keyNumber;
        for (int index = 0; ; index++) {
            Partition partition = database.contents().store.partition(index);
            rest -= partition.size();
            if (rest < 0) {
                return partition;
            }
        }
    }
}
