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
import io.mortise.search.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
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

    private final Schema schema;
    private final DocumentReader reader;

    /** Each key's newest document, which may still be queued. An entry changes only while its key is locked. */
    private volatile Map<Bytes, Document> newest = new ConcurrentHashMap<>();

    private final Queue<Change> queue = new ConcurrentLinkedQueue<>();
    private final AtomicInteger queued = new AtomicInteger();
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();

    /** Writes take turns, so that a failure to get the write lock means that a query has it. */
    private final Object writers = new Object();

    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();
    private volatile @Nullable Failure lastFailure;
    private InvertedIndex inverted;

    /** Whether a change was cut short, as by a lack of memory. */
    private volatile boolean damaged;

    /** @throws CommandException if the schema's filter is malformed */
    public SearchIndex(Schema schema) {
        this.schema = schema;
        this.reader = new DocumentReader(schema);
        this.inverted = new InvertedIndex(schema, true);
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

    /** Runs a query. It must not lock a key, because the key's writer may be waiting for this index. */
    public <T> T read(Function<InvertedIndex, T> query) {
        if (queued.get() > 0) {
            lock.writeLock().lock();
            applyAndUnlock(queued.get());
        }
        lock.readLock().lock();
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
                next = reader.read(old != null ? old.key() : key.name().copy(), content, orNever(expiresAt));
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
            queued.set(0);
            newest = new ConcurrentHashMap<>();
            inverted = new InvertedIndex(schema, true);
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
        return bytes.get();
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
            if (queued.incrementAndGet() > MAX_QUEUED) {
                lock.writeLock().lock();
            } else if (lock.hasQueuedThreads() || !lock.writeLock().tryLock()) {
                return;
            }
            applyAndUnlock(CHANGES_PER_WRITE);
        }
    }

    /** The count falls only after a change is made, so a query that finds it at 0 has nothing to wait for. */
    private void applyAndUnlock(int most) {
        try {
            for (int applied = 0; applied < most && !damaged && queued.get() > 0; applied++) {
                Change change = queue.remove();
                damaged = true;
                bytes.addAndGet(inverted.replace(change.old(), change.next()));
                damaged = false;
                queued.decrementAndGet();
            }
        } finally {
            lock.writeLock().unlock();
        }
    }

    private static long orNever(long expiresAt) {
        return expiresAt == Expiry.NEVER ? Document.NEVER : expiresAt;
    }
}
