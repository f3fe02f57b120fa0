package io.mortise.engines.rocksdb;

import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows most of the ids that a store's files do not have. Each new key needs that answer, and RocksDB takes microseconds
 * for it, because it asks a filter in each of its files.
 *
 * <p>The answer comes from one {@link IdFilter} on the heap, which is built by reading all ids. A build starts once the
 * lookups that found nothing have cost about as much as it will. So a filter is also replaced when the store has outgrown
 * it. A store that is too large for the {@link HeapBudget} gets none.
 *
 * <p>Any thread may call {@link #mayContain} and {@link #missed}. The rest runs on the writer's thread.
 */
final class StoredIds {

    private static final Logger LOG = LoggerFactory.getLogger(StoredIds.class);

    /** Reading this many ids in order costs about as much as one lookup that finds nothing. */
    private static final int IDS_PER_MISS = 16;

    /** A filter with a byte for each id wrongly passes 3% of the absent ones. A new one has room for the store to grow. */
    private static final int WANTED_BYTES_PER_ID = 8;

    private static final long MIN_BYTES = 1 << 10;

    /** The writer's thread reads this many ids, and then does its other work. */
    private static final int IDS_PER_STEP = 20_000;

    private final RocksDbFiles files;
    private final HeapBudget budget;
    private final Executor thread;
    private final LongAdder misses = new LongAdder();

    private volatile @Nullable IdFilter complete;
    private @Nullable IdFilter building;
    private long reservedBytes;
    private boolean closed;

    StoredIds(RocksDbFiles files, HeapBudget budget, Executor thread) {
        this.files = files;
        this.budget = budget;
        this.thread = thread;
    }

    /** False only if the files do not have the id. */
    boolean mayContain(long id) {
        IdFilter filter = complete;
        return filter == null || filter.mayContain(id);
    }

    /** Notes that the files were asked for an id that they do not have. */
    void missed() {
        misses.increment();
    }

    /** Must be called before the ids reach the files. */
    void add(long[] ids) {
        IdFilter filter = building != null ? building : complete;
        if (filter != null) {
            for (long id : ids) {
                filter.add(id);
            }
        }
    }

    /** Starts to build a new filter, if that is worth its cost. */
    void buildIfDue() throws IOException {
        long ids = files.property("estimate-num-keys");
        if (closed || building != null || ids == 0 || misses.sum() <= ids / IDS_PER_MISS) {
            return;
        }
        misses.reset();
        drop();
        long least = Math.max(ids, MIN_BYTES);
        reservedBytes = budget.reserveForFilter(least, least * WANTED_BYTES_PER_ID);
        if (reservedBytes > 0) {
            try {
                building = new IdFilter(reservedBytes);
                readFrom(0, building);
            } catch (OutOfMemoryError e) {
                drop(); // The store works without a filter.
            }
        }
    }

    void close() {
        closed = true;
        drop();
    }

    private void drop() {
        complete = null;
        building = null;
        budget.releaseFromFilter(reservedBytes);
        reservedBytes = 0;
    }

    @SuppressWarnings("ReferenceEquality")
    private void readFrom(long first, IdFilter filter) {
        if (building != filter) {
            return;
        }
        try {
            long[] ids = files.ids(first, IDS_PER_STEP);
            add(ids);
            if (ids.length == IDS_PER_STEP) {
                thread.execute(() -> readFrom(ids[IDS_PER_STEP - 1], filter));
            } else {
                complete = filter;
                building = null;
                misses.reset();
            }
        } catch (IOException e) {
            LOG.debug("Reading a store's ids failed", e); // A command that needs the damaged block reports it.
            drop();
        }
    }
}
