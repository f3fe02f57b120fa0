package io.mortise.search.index;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.Indexer;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import io.mortise.search.schema.Content;
import io.mortise.search.schema.FieldType;
import io.mortise.search.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an {@link InvertedIndex} equal to the keys, and lets queries read it. Thread-safe.
 *
 * <p>A write runs on an I/O thread, so it must not wait for a long query. It therefore queues its change, and applies the
 * queue only if no query is reading. A query first applies what is queued. So a query sees every write that was acknowledged
 * before it, and the index does not change while the query reads it.
 */
public final class SearchIndex implements Indexer {

    /** With more changes queued than this, a write does wait for the queries. */
    private static final int MAX_QUEUED = 100_000;

    /** A write applies at most this many changes, so that a long queue does not delay one client. */
    private static final int CHANGES_PER_WRITE = 4;

    /** A query applies this many changes at a time. In between, it checks its timeout and lets writes have the lock. */
    private static final int CHANGES_PER_BATCH = 32;

    /** How often a query that waits for the lock checks its timeout. */
    private static final long QUERY_WAIT_MILLIS = 10;

    /**
     * How long a write waits for the lock if it changes a graph, which takes about that long. Such writes could otherwise queue
     * minutes of work in a second, and the next query would have to do it.
     */
    private static final long GRAPH_WAIT_MILLIS = 1;

    private final Schema schema;
    private final boolean isClustered;
    private final DocumentReader reader;

    /** Each key's newest document, which may still be queued. An entry changes only while its key is locked. */
    private volatile Map<Bytes, Document> newest = new ConcurrentHashMap<>();

    private final Queue<Change> queue = new ConcurrentLinkedQueue<>();
    private final AtomicLong queued = new AtomicLong();

    /** How many of all the changes that were ever {@link #queued} have been applied. It rises only after a change is made. */
    private final AtomicLong applied = new AtomicLong();

    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock(true);

    /** Writes take turns, so that a failure to get the write lock means that a query has it. */
    private final Object writers = new Object();

    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();
    private volatile @Nullable Failure lastFailure;
    private InvertedIndex inverted;

    /** Whether a change was cut short, as by a lack of memory. */
    private volatile boolean damaged;

    /** @throws CommandException if the schema's filter is malformed */
    public SearchIndex(Schema schema, boolean isClustered) {
        this.schema = schema;
        this.isClustered = isClustered;
        this.reader = new DocumentReader(schema);
        this.inverted = new InvertedIndex(schema, true, isClustered);
    }

    /** A key that was left out because of one of its values. */
    public record Failure(Bytes key, String reason) {}

    private record Change(@Nullable Document old, @Nullable Document next) {}

    /** Throws if the schema's filter or one of its paths is malformed. */
    public static void check(Schema schema) {
        DocumentReader unused = new DocumentReader(schema);
    }

    public Schema schema() {
        return schema;
    }

    /**
     * Runs a query. It must not lock a key, because the key's writer may be waiting for this index.
     *
     * @param timeoutCheck is called now and then until the query can start, and may throw
     */
    public <T> T read(Runnable timeoutCheck, Function<InvertedIndex, T> query) {
        for (long due = queued.get(); applied.get() < due && !damaged; timeoutCheck.run()) {
            if (tryLock(lock.writeLock(), QUERY_WAIT_MILLIS)) {
                applyAndUnlock(CHANGES_PER_BATCH);
            }
        }
        while (!tryLock(lock.readLock(), QUERY_WAIT_MILLIS)) {
            timeoutCheck.run();
        }
        try {
            if (damaged) {
                throw new CommandException("The index has missed a change, so drop it and create it again");
            }
            return query.apply(inverted);
        } finally {
            lock.readLock().unlock();
        }
    }

    /** The document that agrees with the key, if the key is locked. */
    public @Nullable Document newest(Bytes key) {
        return newest.get(key);
    }

    public List<Bytes> keys() {
        return List.copyOf(newest.keySet());
    }

    public int size() {
        return newest.size();
    }

    public long failures() {
        return failures.get();
    }

    public @Nullable Failure lastFailure() {
        return lastFailure;
    }

    @Override
    public boolean covers(Bytes name) {
        return schema.covers(name);
    }

    @Override
    public void add(Key key, ValueType type, Value value, long expiresAt) {
        Document old = newest.get(key.name());
        Document next = null;
        try {
            Content content = schema.open(type, value);
            if (content != null && reader.accepts(key.name(), content)) {
                next = reader.read(
                        old != null ? old.key() : key.name().copy(), key.slot(), content, orNever(expiresAt));
            }
        } catch (CommandException badValue) {
            failures.incrementAndGet();
            lastFailure = new Failure(key.name().copy(), badValue.getMessage());
        }
        change(old, next);
    }

    /** Does nothing, so that queries find the old document until {@link #add} or {@link #deleted} follows. */
    @Override
    public void remove(Key key, ValueType type, Value value) {}

    @Override
    public void deleted(Key key) {
        change(newest.get(key.name()), null);
    }

    @Override
    public void expiryChanged(Key key, long expiresAt) {
        Document old = newest.get(key.name());
        if (old != null) {
            change(old, old.expiringAt(orNever(expiresAt)));
        }
    }

    @Override
    public void clear() {
        lock.writeLock().lock();
        try {
            queue.clear();
            applied.set(queued.get());
            newest = new ConcurrentHashMap<>();
            inverted = new InvertedIndex(schema, true, isClustered);
            bytes.set(0);
            failures.set(0);
            lastFailure = null;
            damaged = false;
        } finally {
            lock.writeLock().unlock();
        }
    }

    /** Frees the memory of an index that is no longer kept up to date, and makes its queries fail. */
    public void discard() {
        lock.writeLock().lock();
        try {
            clear();
            damaged = true;
        } finally {
            lock.writeLock().unlock();
        }
    }

    @Override
    public long bytesUsed() {
        return bytes.get() + (isClustered ? SlotCounts.BYTES : 0);
    }

    private void change(@Nullable Document old, @Nullable Document next) {
        if (next == null ? old == null : old != null && next.isSameAs(old)) {
            return;
        }
        if (next != null) {
            newest.put(next.key(), next);
        } else {
            newest.remove(requireNonNull(old).key());
        }
        bytes.addAndGet((next == null ? 0 : next.bytes()) - (old == null ? 0 : old.bytes()));
        synchronized (writers) {
            queue.add(new Change(old, next));
            if (queued.incrementAndGet() - applied.get() > MAX_QUEUED) {
                lock.writeLock().lock();
            } else if ((lock.hasQueuedThreads() || !lock.writeLock().tryLock())
                    && !(changesGraph(old, next) && tryLock(lock.writeLock(), GRAPH_WAIT_MILLIS))) {
                return;
            }
            applyAndUnlock(CHANGES_PER_WRITE);
        }
    }

    private boolean changesGraph(@Nullable Document old, @Nullable Document next) {
        return schema.fields().stream()
                .filter(field -> field.type() == FieldType.VECTOR
                        && field.vectorOptions().isGraph())
                .anyMatch(field -> !Objects.deepEquals(
                        old == null ? null : old.values[field.number()],
                        next == null ? null : next.values[field.number()]));
    }

    private void applyAndUnlock(int most) {
        try {
            for (int left = most; left > 0 && !damaged && !queue.isEmpty(); left--) {
                Change change = queue.remove();
                damaged = true;
                bytes.addAndGet(inverted.replace(change.old(), change.next()));
                damaged = false;
                applied.incrementAndGet();
            }
        } finally {
            lock.writeLock().unlock();
        }
    }

    /** The wait is short, so it goes on through an interrupt, which stays pending. */
    private static boolean tryLock(Lock wanted, long millis) {
        boolean wasInterrupted = Thread.interrupted();
        try {
            return wanted.tryLock(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            wasInterrupted = true;
            return false;
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static long orNever(long expiresAt) {
        return expiresAt == Expiry.NEVER ? Document.NEVER : expiresAt;
    }
}
