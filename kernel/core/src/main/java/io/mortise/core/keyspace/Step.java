package io.mortise.core.keyspace;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.CommandObserver;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.StoreFullException;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.api.session.Session;
import io.mortise.api.session.Worker.Purpose;
import io.mortise.core.journal.Effects;
import io.mortise.core.keyspace.Statistics.Counter;
import io.mortise.core.lock.Locks;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.memory.Heap;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One thread's atomic step: a command, a transaction or a round of expiry. It gathers what the step's changes owe to
 * the rest of the server, and {@link #finish()} pays it while the locks are still held. The thread reuses it.
 */
public final class Step {

    /** What {@link #commit()} returns for changes that will never be journalled. */
    public static final long LOST = -1;

    /** A write's record is made in the step's buffer, and copied by a sink. */
    private static final int JOURNAL_COPIES = 2;

    private static final long NOTICE_WEIGHT = 128;

    /** About what a record takes on the heap besides its bytes, once a replay has parsed it. */
    private static final long PARSED_RECORD_OVERHEAD = 256;

    /** Leaves room in one Java array for the largest command that may follow. */
    private static final long MAX_BLOCK = 1 << 30;

    private static final long UNREAD = Long.MIN_VALUE;

    final Databases databases;
    final Locks locks;
    final Effects effects;
    final ReadyKeys ready = new ReadyKeys();
    private final Budget budget;
    private final boolean replaying;
    private final boolean repeating;
    private final Statistics.Tally tally;
    private final RandomGenerator random = new SplittableRandom();
    private final List<Runnable> notices = new ArrayList<>();
    private long noticeBytes;
    private long weightToCheck = Heap.LARGE;
    private long now = UNREAD;
    private long nowMicros = UNREAD;
    private @Nullable CommandObserver observed;
    private @Nullable CommandObserver observerPart;

    /** Gives the error for a new write of a worker, or null. Clients' writes are checked before they start. */
    private @Nullable Supplier<@Nullable String> writeCheck;

    /** What the thread has written since it last told the budget. */
    private long growth;

    public Step(Databases databases) {
        this(databases, new Locks(databases.gate), Purpose.WORK);
    }

    /** A replaying step journals nothing, tells no listener, counts no change, and lets nothing expire. */
    public Step(Databases databases, Locks locks, Purpose purpose) {
        this.databases = databases;
        this.locks = locks;
        this.budget = databases.budget();
        this.replaying = purpose == Purpose.REPLAY;
        this.repeating = purpose != Purpose.WORK;
        this.effects = new Effects(databases.journal, replaying);
        this.tally = databases.statistics().newTally();
    }

    public Databases databases() {
        return databases;
    }

    public Locks locks() {
        return locks;
    }

    public RandomGenerator random() {
        return random;
    }

    /** The time, read when the step first needs it. */
    public long now() {
        if (now == UNREAD) {
            now = databases.clock.millis();
        }
        return now;
    }

    /** The time in microseconds, which costs more to read. It is kept within the millisecond of {@link #now()}. */
    public long nowMicros() {
        if (nowMicros == UNREAD) {
            long least = now() * 1000;
            long exact = ChronoUnit.MICROS.between(Instant.EPOCH, databases.clock.instant());
            nowMicros = Math.max(least, Math.min(exact, least + 999));
        }
        return nowMicros;
    }

    /** Whether its writes have been made before, here or on another server, so that it must not judge them. */
    public boolean isRepeating() {
        return repeating;
    }

    /** Has every write of the step refused while the check gives an error. */
    public void checkWrites(Supplier<@Nullable String> check) {
        writeCheck = check;
    }

    /** The error that a write would get from the {@linkplain #checkWrites check}, or null. */
    @Nullable
    String writeRefusal() {
        return writeCheck == null ? null : writeCheck.get();
    }

    /** The time by which expiry is judged. */
    public long expiryClock() {
        return repeating ? Long.MIN_VALUE : now();
    }

    public void count(Counter counter) {
        count(counter, 1);
    }

    public void count(Counter counter, long amount) {
        if (!replaying) {
            tally.add(counter, amount);
        }
    }

    /** How many times over the bytes of a write are in memory before the step ends, the request aside. */
    public int copiesOfWrite() {
        return effects.areWanted() ? 1 + JOURNAL_COPIES : 1;
    }

    /** Whether the heap has room for that many bytes in all, among which are that many arrays of that length. */
    public boolean hasRoom(int arrays, long length, long bytes) {
        return bytes < Heap.LARGE
                || repeating
                || (budget.heap().hasRoomForData(bytes)
                        && (arrays == 0 || budget.heap().hasRoomForArrays(arrays, length)));
    }

    /** Like {@link #hasRoom}, with an error for no. */
    public void requireRoom(int arrays, long length, long bytes) {
        if (!hasRoom(arrays, length, bytes)) {
            throw new CommandException(Heap.FULL);
        }
    }

    /** Refuses a change that has not begun, unless the database's store has room for that many bytes. */
    public void requireRoomIn(Database database, long bytes) {
        if (!repeating && !database.contents().store.hasRoom(bytes)) {
            throw new StoreFullException(database.index);
        }
    }

    void grew(long bytes) {
        growth += bytes;
        if (growth > budget.grain()) {
            budget.charge(growth);
            growth = 0;
        }
    }

    public boolean holds(Database database, Key key) {
        return locks.holds(database.contents().locks, key.partition(PartitionLocks.COUNT));
    }

    /** Passes the hint on to the key's entry, if the key is locked. */
    public void prefetch(Database database, Key key, List<Bytes> elements) {
        Entry entry =
                holds(database, key) ? database.contents().partitionOf(key).find(key) : null;
        if (entry != null) {
            entry.prefetch(elements);
        }
    }

    /** This thread's own part of the observer. */
    @SuppressWarnings("ReferenceEquality")
    public CommandObserver partOf(CommandObserver observer) {
        if (observer != observed) {
            observerPart = observer.forThread();
            observed = observer;
        }
        return requireNonNull(observerPart);
    }

    public boolean hasListeners() {
        return !databases.listeners.isEmpty() && !replaying;
    }

    /** Queues something to tell the listeners, so that no client hears of a change before it is journalled. */
    public void tell(Consumer<KeyListener> notice) {
        notices.add(() -> tellNow(notice));
    }

    /** Queues an action among those notices, which keeps about that many bytes. */
    public void owe(long bytes, Runnable action) {
        notices.add(action);
        noticeBytes += bytes;
    }

    /**
     * Whether a script may go on making changes. The heap needs room to grow the journal's block and to copy it for a
     * sink, and after a restart to parse it. The heap is measured each time the changes have grown by a sixteenth.
     */
    public boolean hasRoomForMoreChanges() {
        long weight = effects.size() + NOTICE_WEIGHT * notices.size() + noticeBytes;
        if (weight < weightToCheck || repeating) {
            return true;
        }
        long needed = Math.max(JOURNAL_COPIES * weight, PARSED_RECORD_OVERHEAD * effects.records());
        if (weight > MAX_BLOCK || !budget.heap().hasRoomForBuffer(needed)) {
            return false;
        }
        weightToCheck = weight + weight / 16;
        return true;
    }

    /** Passes a request on to the replicas, with the step's changes. */
    public void relay(Arguments request) {
        effects.relay(request);
    }

    /** Appends to the journal ahead of {@link #finish()}, and returns the position after the block, or 0 for none. */
    public long commit() {
        if (databases.isTorn()) {
            return effects.drop() ? LOST : 0;
        }
        return effects.commit();
    }

    /** Ends the use of the step for good. */
    public void retire() {
        databases.statistics().retire(tally);
    }

    /** Appends to the journal, tells the listeners, and serves the clients that waited for what was written. */
    public void finish() {
        if (databases.isTorn()) {
            return;
        }
        effects.commit();
        if (!notices.isEmpty()) {
            deliverNotices();
        }
        now = UNREAD;
        nowMicros = UNREAD;
        weightToCheck = Heap.LARGE;
        ready.serve(this);
    }

    void raise(Database database, Key key, EventClass eventClass, String event) {
        if (hasListeners()) {
            tell(listener -> listener.event(database.index, key, eventClass, event));
        }
    }

    /** Lets watchers, waiters and listeners know that the key has changed. */
    void signal(Database database, Key key, @Nullable Session session) {
        database.watches.breakOn(key);
        ready.signal(database, key);
        if (hasListeners()) {
            tell(listener -> listener.changed(database.index, key, session));
        }
    }

    private void deliverNotices() {
        try {
            for (Runnable notice : notices) {
                try {
                    notice.run();
                } catch (Throwable e) {
                    databases.listenerFailures.failed("An action that a command left for after the journal failed", e);
                }
            }
            tellNow(KeyListener::stepEnded);
        } finally {
            notices.clear();
            noticeBytes = 0;
        }
    }

    private void tellNow(Consumer<KeyListener> notice) {
        for (KeyListener listener : databases.listeners) {
            try {
                notice.accept(listener);
            } catch (Throwable e) {
                databases.listenerFailures.failed("Key listener", listener, e);
            }
        }
    }
}
