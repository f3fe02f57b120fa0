package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ValueType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The keys of some hash slots: a record for each, and the two indexes, whose roots are all that stays on the heap.
 *
 * <p>At most one handle holds changes that its record lacks. They are committed before another handle changes anything,
 * and before the partition reads a record.
 */
final class PagedPartition implements Partition {

    /** This many records are reclaimed in one round of maintenance. */
    private static final int RECORDS_PER_TIDY = 64;

    final PageManager pages;
    final ValueReader reader;
    final PagedKeyIndex keys;
    final PagedExpiryIndex expiryIndex;
    long expiring;
    int marksSet;

    private final int partitions;
    private @Nullable UsageCache usageCache;
    private @Nullable PagedEntry uncommitted;

    PagedPartition(PageManager pages, ValueReader reader, int index, int partitions, boolean ordered) {
        this.pages = pages;
        this.reader = reader;
        this.partitions = partitions;
        this.keys = ordered
                ? new OrderedKeyIndex(newIndex(pages), pages, index, partitions)
                : new TreeKeyIndex(newIndex(pages), pages, index, partitions);
        this.expiryIndex = new PagedExpiryIndex(newIndex(pages));
    }

    @Override
    public long size() {
        return keys.size();
    }

    @Override
    public long expiringSize() {
        commit();
        return expiring;
    }

    @Override
    public @Nullable Entry find(Key key) {
        commit();
        long home = keys.homeOf(key.hash());
        byte[] stored = keys.recordAt(home);
        if (stored != null) {
            PagedKeyRecord record = new PagedKeyRecord(stored);
            if (record.name(pages).equals(key.name())) {
                return new PagedEntry(this, new PagedKeyIndex.Location(home, home), record, true);
            }
        }
        for (PagedKeyIndex.StoredKey displaced : keys.displacedFrom(home, home)) {
            PagedEntry entry = entryOf(displaced);
            if (entry.name().equals(key.name())) {
                return entry;
            }
        }
        return null;
    }

    @Override
    public Entry create(Key key, ValueType type) {
        pages.checkWritable();
        PagedEntry entry = add(key, type);
        entry.value().space.changed();
        return entry;
    }

    @Override
    public Entry createString(Key key, Bytes value, long expiresAt) {
        pages.checkWritable();
        PagedEntry entry = add(key, ValueType.STRING);
        entry.fill(value, expiresAt);
        return entry;
    }

    @Override
    public Entry adopt(Key key, Entry source) {
        return ((PagedEntry) source).moveTo(this, key);
    }

    @Override
    public long position(Key key) {
        return key.hash() >>> Integer.SIZE;
    }

    @Override
    public long scan(long from, int count, Consumer<Entry> visitor) {
        commit();
        return keys.scan(from, Math.max(count, 1), key -> visitor.accept(entryOf(key)));
    }

    @Override
    public Entry random(RandomGenerator random) {
        commit();
        return entryOf(keys.random(random));
    }

    @Override
    public List<Bytes> due(long now, int limit) {
        commit();
        List<Bytes> names = new ArrayList<>();
        expiryIndex.visitDue(now, limit, id -> names.add(new PagedKeyRecord(pages.records.require(id)).name(pages)));
        return names;
    }

    @Override
    public void tidy() {
        pages.reclaim(RECORDS_PER_TIDY);
        if (pages.records.canWriteBacklog()) {
            pages.records.writeBacklog(RECORDS_PER_TIDY);
        }
    }

    /** Adds an absent key to the index. The caller then changes the entry, so that its record is written at the commit. */
    PagedEntry add(Key key, ValueType type) {
        commit();
        return new PagedEntry(this, keys.add(key), new PagedKeyRecord(key.name(), type, pages), false);
    }

    /** See {@link UsageCache#touch}. */
    long touchUsage(long id) {
        UsageCache known = usageCache;
        return known == null ? 0 : known.touch(id);
    }

    UsageCache usageCache() {
        if (usageCache == null) {
            usageCache = new UsageCache(partitions);
        }
        return usageCache;
    }

    /** Makes the entry the partition's one uncommitted entry, after committing the previous one. */
    void setUncommitted(PagedEntry entry) {
        if (uncommitted != entry) {
            commit();
            uncommitted = entry;
        }
    }

    /** If the entry is the uncommitted one, forgets it and returns true. */
    boolean clearUncommitted(PagedEntry entry) {
        if (uncommitted != entry) {
            return false;
        }
        uncommitted = null;
        return true;
    }

    void commit() {
        if (uncommitted != null) {
            uncommitted.commit();
        }
    }

    /** Writes all that waits on the heap to records and pages. */
    void flush() {
        commit();
        keys.flush();
    }

    /** What the partition keeps on the heap after a {@link #flush}, for the {@link StoreManifest}. */
    byte[] save() {
        byte[] keysRoot = keys.tree.root().array();
        byte[] expiryRoot = expiryIndex.tree.root().array();
        return ByteBuffer.allocate(2 * Long.BYTES + keysRoot.length + expiryRoot.length)
                .putLong(expiring)
                .putLong(keys.savedCount())
                .put(keysRoot)
                .put(expiryRoot)
                .array();
    }

    void restore(ByteBuffer source) {
        expiring = source.getLong();
        keys.restoreCount(source.getLong());
        keys.tree.setRoot(BTreeNode.read(source));
        expiryIndex.tree.setRoot(BTreeNode.read(source));
    }

    private PagedEntry entryOf(PagedKeyIndex.StoredKey key) {
        return new PagedEntry(this, key.location(), new PagedKeyRecord(key.record()), true);
    }

    private static BTree newIndex(PageManager pages) {
        int nodeSize = pages.sizes.indexNodeSize();
        return new BTree(new PageSpace(pages, PageSpace.NONE), BTreeNode.EMPTY_LEAF, nodeSize, nodeSize);
    }
}
