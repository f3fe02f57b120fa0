package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.api.session.Session;
import io.mortise.api.value.Expiry;
import io.mortise.core.journal.JournalBuffer;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.statistics.ThreadCounters;
import io.mortise.spi.session.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What one thread's current command, transaction, script or round of expiry has changed. Others must see those changes
 * all at once, so their effects are gathered here, and released by {@link #commit()} and {@link #afterCommit()} while
 * the locks are still held. The thread then reuses the object for its next unit.
 */
public final class AtomicUnit {

    private static final long ACTION_OVERHEAD = 128;
    private static final long TIME_NOT_READ = Long.MIN_VALUE;

    /** A time this far ahead of the coarse clock has not passed, even if a turn has been running for a while. */
    private static final long FAR_AHEAD_MILLIS = 1000;

    private final JournalBuffer journal;
    private final KeyListeners listeners;
    private final ServerClock clock;
    private final ThreadCounters counters;
    private final ReadyKeys readyKeys;
    private final Worker.Purpose purpose;
    private final ChangedCounts changedCounts = new ChangedCounts();
    private final RandomGenerator random = new SplittableRandom();
    private final List<Runnable> actions = new ArrayList<>();
    private long actionBytes;
    private long now = TIME_NOT_READ;
    private long nowMicros = TIME_NOT_READ;

    /** The earliest time that the unit has taken for not passed without reading the clock. */
    private long latestNow = Long.MAX_VALUE;

    /** The purpose of a client's commands is {@link Worker.Purpose#NEW_WRITES}. */
    public AtomicUnit(
            JournalBuffer journal,
            KeyListeners listeners,
            ServerClock clock,
            ThreadCounters counters,
            ReadyKeys readyKeys,
            Worker.Purpose purpose) {
        this.journal = journal;
        this.listeners = listeners;
        this.clock = clock;
        this.counters = counters;
        this.readyKeys = readyKeys;
        this.purpose = purpose;
    }

    /** Units are about to run back to back. */
    public void beginTurn() {
        clock.tick();
    }

    /** The time. It is read when the unit first needs it, and then stands still. */
    public long now() {
        if (now == TIME_NOT_READ) {
            now = Math.min(clock.now(), latestNow);
        }
        return now;
    }

    /** The time in microseconds, which costs more to read. It is kept within the millisecond of {@link #now()}. */
    public long nowMicros() {
        if (nowMicros == TIME_NOT_READ) {
            long least = now() * 1000;
            nowMicros = Math.max(least, Math.min(clock.nowMicros(), least + 999));
        }
        return nowMicros;
    }

    /** The time by which expiry is judged. For repeated writes nothing has expired. */
    public long expiryTime() {
        return isRepeat() ? Long.MIN_VALUE : now();
    }

    /** Whether an expiry time has passed. Most lie far ahead, and are judged without reading the clock. */
    boolean hasPassed(long time) {
        if (time == Expiry.NEVER) {
            return false;
        }
        if (now == TIME_NOT_READ && time - FAR_AHEAD_MILLIS > clock.coarseNow()) {
            latestNow = Math.min(latestNow, time);
            return false;
        }
        return Expiry.hasPassed(time, expiryTime());
    }

    /** Whether the writes have been made before, here or on a primary, so that they must not be judged again. */
    public boolean isRepeat() {
        return purpose != Worker.Purpose.NEW_WRITES;
    }

    public RandomGenerator random() {
        return random;
    }

    public JournalBuffer journal() {
        return journal;
    }

    public ThreadCounters counters() {
        return counters;
    }

    /** Whether anybody is to be told of key events. Nobody is told of a replay. */
    public boolean hasListeners() {
        return !listeners.isEmpty() && purpose != Worker.Purpose.REPLAY;
    }

    /** Queues a notice for the listeners, so that no client hears of a change before it is journalled. */
    public void tellListeners(Consumer<KeyListener> notice) {
        runAfterCommit(0, () -> listeners.tell(notice));
    }

    /** Queues an action among those notices. The action keeps about that many bytes of memory. */
    public void runAfterCommit(long bytes, Runnable action) {
        actions.add(action);
        actionBytes += ACTION_OVERHEAD + bytes;
    }

    /** About how much memory the unit's journal records and queued actions take. */
    public long pendingBytes() {
        return journal.size() + actionBytes;
    }

    /**
     * Publishes the key counts, and appends the records to the journal as one block.
     *
     * @return the journal's position after the block, 0 if there was no record, or {@link JournalBuffer#LOST}
     */
    public long commit() {
        changedCounts.publish();
        return journal.commit();
    }

    /** Runs the queued actions, and ends the unit. The blocked clients that it has made ready are still to be served. */
    public void afterCommit() {
        now = TIME_NOT_READ;
        nowMicros = TIME_NOT_READ;
        latestNow = Long.MAX_VALUE;
        if (actionBytes != 0) {
            runActions();
        }
    }

    void raiseEvent(Database database, Key key, EventClass eventClass, String event) {
        if (hasListeners()) {
            tellListeners(listener -> listener.event(database.index(), key, eventClass, event));
        }
    }

    /** Whether a listener wants to know which fields of a hash an event concerns. */
    boolean wantsFields() {
        return hasListeners() && listeners.wantFields();
    }

    void raiseFieldEvent(Database database, Key key, String event, List<Bytes> fields) {
        tellListeners(listener -> {
            if (listener.wantsFields()) {
                listener.fieldEvent(database.index(), key, event, fields);
            }
        });
    }

    /** Lets watchers, blocked clients and listeners know that the key has changed. Expiry has no session. */
    void keyChanged(Database database, Key key, @Nullable Session session) {
        database.watches().breakOn(key);
        readyKeys.add(database, key);
        if (hasListeners()) {
            tellListeners(listener -> listener.changed(database.index(), key, session));
        }
    }

    /** Notes that the key has been created or deleted, or has gained or lost its expiry time. */
    void countChanged(Database database, Key key) {
        changedCounts.add(database.store(), ThreadLocks.partitionOf(key));
    }

    ReadyKeys readyKeys() {
        return readyKeys;
    }

    private void runActions() {
        try {
            if (!journal.hasDiverged()) {
                actions.forEach(listeners::run);
                listeners.tell(KeyListener::stepEnded);
            }
        } finally {
            actions.clear();
            actionBytes = 0;
        }
    }
}
