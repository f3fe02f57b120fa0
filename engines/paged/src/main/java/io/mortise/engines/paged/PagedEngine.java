package io.mortise.engines.paged;

import io.mortise.api.Extension;
import io.mortise.api.Server;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.engine.StoreContext;
import io.mortise.engines.common.EncodingRules;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/**
 * An engine over record stores. Its stores share one page cache, and each opens its records at its first write. Publish
 * it as an {@link Extension} too, so that it follows the settings for the blocks of streams.
 */
public abstract class PagedEngine implements StorageEngine, Extension {

    /** The cache takes the maximum heap size divided by this, up to {@link #MAX_CACHE_BYTES}. */
    private static final int HEAP_SHARE = 16;

    private static final long MAX_CACHE_BYTES = 64L << 20;

    /** A store's backlog takes at most the maximum heap size divided by this. One request may be as large. */
    private static final int BACKLOG_SHARE = 4;

    final PagedLimits limits = new PagedLimits();
    private final EncodingRules rules = new EncodingRules(limits);
    private final BackgroundDeleter deleter = new BackgroundDeleter();
    private final long backlogLimit;
    private final PageSizes sizes;
    private final PageCache cache;

    protected PagedEngine() {
        this(
                PageSizes.STANDARD,
                Math.min(Runtime.getRuntime().maxMemory() / HEAP_SHARE, MAX_CACHE_BYTES),
                Runtime.getRuntime().maxMemory() / BACKLOG_SHARE);
    }

    PagedEngine(PageSizes sizes, long cacheBytes, long backlogLimit) {
        this.backlogLimit = backlogLimit;
        this.sizes = sizes;
        this.cache = new PageCache(cacheBytes);
    }

    /** Opens the records in a folder that exists: new ones if the folder is empty, and otherwise the kept ones. */
    protected abstract RecordStore openRecords(Path folder) throws IOException;

    /** Whether {@link #openRecords} returns an {@link OrderedRecordStore}. The answer is part of the files' format. */
    protected boolean hasOrderedRecords() {
        return false;
    }

    /** Runs before each store is opened. An engine that cannot work in this JVM throws, and says why. */
    protected void prepare() {}

    /**
     * {@inheritDoc}
     *
     * @throws UncheckedIOException if the folder holds files that cannot be reopened
     */
    @Override
    public final Store open(StoreContext context) {
        prepare();
        BufferedRecords records = new BufferedRecords(context.folder(), this::openRecords, backlogLimit, deleter);
        PageManager pages = new PageManager(sizes, records, cache);
        PagedStore store = new PagedStore(pages, context.hasher(), rules, context.partitions(), hasOrderedRecords());
        try {
            store.reopen();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot reopen " + context.folder() + ": " + e.getMessage(), e);
        }
        return store;
    }

    @Override
    public final void start(Server server) {
        limits.follow(server.settings()::find);
    }

    @Override
    public final void stop() {
        deleter.close();
    }

    @Override
    public final boolean isPersistent() {
        return true;
    }
}
