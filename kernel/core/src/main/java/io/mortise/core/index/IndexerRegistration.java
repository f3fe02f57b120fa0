package io.mortise.core.index;

import io.mortise.api.Subscription;
import io.mortise.api.command.CommandException;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Indexer;
import io.mortise.api.keyspace.Indexing;
import io.mortise.api.keyspace.Key;
import io.mortise.core.bundle.ContextLoader;
import io.mortise.core.bundle.Owner;
import io.mortise.core.lock.BlockingLocks;
import io.mortise.core.lock.Gate;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.memory.JavaHeap;
import io.mortise.core.memory.MemoryBudget;
import io.mortise.core.store.KeyHasher;
import io.mortise.core.store.LockedStore;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One indexer, with the walk that gives it the existing keys.
 *
 * <p>The index holds exactly the keys that the walk has passed. So a change to a key behind the walk is reported, and a
 * change to a key ahead of it is not. A partition's cursor moves only under that partition's lock, which a writer holds
 * from its first change to its last.
 */
final class IndexerRegistration implements Indexing {

    private static final Logger LOG = LoggerFactory.getLogger(IndexerRegistration.class);

    /** Adding one key can be slow, as for a vector, so the walk looks at the clock after very few. */
    private static final int KEYS_PER_SCAN = 4;

    private static final long NANOS_PER_LOCK = 500_000;

    /** Growth is charged to the memory budget in steps of this size. */
    private static final long CHARGED_BYTES = 8 << 10;

    private final Indexer indexer;
    private final @Nullable ClassLoader contextLoader;
    private final Supplier<LockedStore> store;
    private final KeyHasher hasher;
    private final Gate gate;
    private final MemoryBudget budget;
    private final Runnable onEnd;

    /** For each partition, the position that the walk goes on from. */
    private final AtomicLongArray cursors = new AtomicLongArray(PartitionLocks.COUNT);

    private volatile CompletableFuture<Void> built = new CompletableFuture<>();
    private volatile boolean closed;
    private volatile long bytesCharged;
    private volatile Subscription ownership = () -> {};

    /** Completes when the walk's thread no longer uses the store. It is replaced under this object's monitor. */
    private volatile CompletableFuture<Void> walkEnded = CompletableFuture.completedFuture(null);

    /** {@code onEnd} runs whenever {@link #hasEnded()} may have become true. */
    IndexerRegistration(
            Indexer indexer,
            Supplier<LockedStore> store,
            KeyHasher hasher,
            Gate gate,
            MemoryBudget budget,
            Runnable onEnd) {
        this.indexer = indexer;
        this.contextLoader = ContextLoader.of(indexer);
        this.store = store;
        this.hasher = hasher;
        this.gate = gate;
        this.budget = budget;
        this.onEnd = onEnd;
    }

    @Override
    public CompletableFuture<Void> built() {
        return built.copy();
    }

    @Override
    public double progress() {
        return walked() / ((double) Partition.END * PartitionLocks.COUNT);
    }

    @Override
    public void close() {
        ownership.close();
    }

    /** Begins the walk. The indexing ends with the owner at the latest. */
    void start(Owner owner) {
        ownership = owner.own(() -> end(new IllegalStateException("The index has been closed")));
        beginWalk();
    }

    /** An empty database needs no walk, if the caller holds the gate. It can then use the index at once. */
    private void beginWalk() {
        if (gate.isExclusiveToCurrentThread() && store.get().size() == 0) {
            moveCursorsTo(Partition.END);
            built.complete(null);
        } else {
            startThread();
        }
    }

    /** Empties the index, and walks the store again. The caller holds the gate. */
    void restart() {
        synchronized (this) {
            if (closed) {
                return;
            }
            built = built.isDone() ? new CompletableFuture<>() : built;
        }
        moveCursorsTo(0);
        guarded(Indexer::clear);
        beginWalk();
    }

    /** Passes on a change to a locked key, if it belongs in the index and the walk has passed it. */
    void tell(Key key, Consumer<Indexer> change) {
        long cursor = cursors.get(key.partition(PartitionLocks.COUNT));
        if (cursor == Partition.END || store.get().partitionOf(key).position(key) < cursor) {
            guarded(unused -> {
                if (indexer.covers(key.name())) {
                    change.accept(indexer);
                    chargeGrowth();
                }
            });
        }
    }

    long bytesUsed() {
        try {
            return closed ? 0 : indexer.bytesUsed();
        } catch (RuntimeException | LinkageError e) {
            end(e);
            return 0;
        }
    }

    boolean hasEnded() {
        return closed && walkEnded.isDone();
    }

    void awaitWalkEnd() {
        walkEnded.join();
    }

    private synchronized void startThread() {
        if (walkEnded.isDone()) {
            walkEnded = new CompletableFuture<>();
            Thread thread = new Thread(this::walk, "mortise-indexer");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Takes the partitions in turn, so that the clients of one partition never wait for long. */
    private void walk() {
        try (ThreadLocks own = new ThreadLocks(gate)) {
            BlockingLocks locks = new BlockingLocks(own);
            for (int turn = 0; continuesWalk(); turn = (turn + 1) % PartitionLocks.COUNT) {
                int partition = turn;
                locks.withPartition(() -> store.get().locks(), partition, () -> guarded(unused -> advance(partition)));
            }
        }
        onEnd.run();
    }

    private synchronized boolean continuesWalk() {
        if (built.isDone()) {
            walkEnded.complete(null);
        }
        return !walkEnded.isDone();
    }

    private void advance(int partition) {
        long deadline = System.nanoTime() + NANOS_PER_LOCK;
        long cursor = store.get().wasEverFilled() ? cursors.get(partition) : Partition.END;
        for (boolean inTime = true; cursor < Partition.END && inTime; inTime = System.nanoTime() - deadline < 0) {
            cursor = store.get().store().partition(partition).scan(cursor, KEYS_PER_SCAN, this::add);
        }
        cursors.set(partition, cursor);
        if (walked() == Partition.END * PartitionLocks.COUNT) {
            built.complete(null);
        }
    }

    private void add(Entry entry) {
        if (indexer.covers(entry.name())) {
            indexer.add(hasher.key(entry.name()), entry.type(), entry.value(), entry.expiresAt());
            // No client's write stands behind the walk, so nothing else would keep it from filling the heap.
            if (chargeGrowth() && budget.isHeapFull()) {
                throw new CommandException(JavaHeap.FULL);
            }
        }
    }

    /** Returns whether the index has grown by a step. Two threads may charge one step twice, which only hastens a review. */
    private boolean chargeGrowth() {
        long used = indexer.bytesUsed();
        long growth = used - bytesCharged;
        if (Math.abs(growth) >= CHARGED_BYTES) {
            bytesCharged = used;
            budget.charge(Math.max(growth, 0));
        }
        return growth >= CHARGED_BYTES;
    }

    private long walked() {
        return IntStream.range(0, cursors.length()).mapToLong(cursors::get).sum();
    }

    private void moveCursorsTo(long position) {
        IntStream.range(0, cursors.length()).forEach(partition -> cursors.set(partition, position));
    }

    /** An index that has missed a change would give wrong answers, so a failure ends the indexing. */
    private void guarded(Consumer<Indexer> call) {
        try (ContextLoader unused = ContextLoader.enter(contextLoader)) {
            if (!closed) {
                call.accept(indexer);
            }
        } catch (Throwable e) {
            LOG.error(
                    "The indexer {} has failed, and is no longer told of changes",
                    indexer.getClass().getName(),
                    e);
            end(e);
        }
    }

    private void end(Throwable cause) {
        CompletableFuture<Void> awaited;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            awaited = built;
            built = CompletableFuture.failedFuture(cause);
        }
        awaited.completeExceptionally(cause);
        onEnd.run();
    }
}
