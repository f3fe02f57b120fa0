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

    /** So many records are reclaimed in one round of tidying. */
    private static final int RECORDS_PER_TIDY = 64;

    final Pages pages;
    final ValueReader reader;
    final KeyIndex keys;
    final Deadlines deadlines;
    long expiring;
    int marksSet;

    private final int partitions;
    private @Nullable Usages usages;
    private @Nullable PagedEntry uncommitted;

    PagedPartition(Pages pages, ValueReader reader, int index, int partitions) {
        this.pages = pages;
        this.reader = reader;
        this.partitions = partitions;
        this.keys = new KeyIndex(newIndex(pages), index, partitions);
        this.deadlines = new Deadlines(newIndex(pages));
    }

    @Override
    public long size() {
        return keys.tree.size();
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
        byte[] stored = pages.records.get(home);
        if (stored != null) {
            KeyRecord record = new KeyRecord(stored);
            if (record.name(pages).equals(key.name())) {
                return new PagedEntry(this, new KeyIndex.Place(home, home), record, true);
            }
        }
        for (KeyIndex.Place place : keys.displacedFrom(home)) {
            PagedEntry entry = load(place);
            if (entry.name().equals(key.name())) {
                return entry;
            }
        }
        return null;
    }

    @Override
    public Entry create(Key key, ValueType type) {
        pages.admit();
        PagedEntry entry = add(key, type);
        entry.value().space.changed();
        return entry;
    }

    @Override
    public Entry createString(Key key, Bytes value, long expiresAt) {
        pages.admit();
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
        long first = keys.countBefore(from);
        long previous = -1;
        for (long rank = first; rank < size(); rank++) {
            KeyIndex.Place place = keys.at(rank);
            if (rank - first >= Math.max(count, 1) && place.position() != previous) {
                return place.position();
            }
            visitor.accept(load(place));
            previous = place.position();
        }
        return END;
    }

    @Override
    public Entry random(RandomGenerator random) {
        commit();
        return load(keys.at(random.nextLong(size())));
    }

    @Override
    public List<Bytes> due(long now, int limit) {
        commit();
        List<Bytes> names = new ArrayList<>();
        deadlines.visitDue(now, limit, id -> names.add(new KeyRecord(pages.records.require(id)).name(pages)));
        return names;
    }

    @Override
    public void tidy() {
        pages.reclaim(RECORDS_PER_TIDY);
        if (pages.records.canCatchUp()) {
            pages.records.catchUp(RECORDS_PER_TIDY);
        }
    }

    /** Gives an absent key its place. The caller goes on to change the entry, which gets it a record. */
    PagedEntry add(Key key, ValueType type) {
        return new PagedEntry(this, keys.add(key, pages), new KeyRecord(key.name(), type, pages), false);
    }

    /** See {@link Usages#touch}. */
    long touchUsage(long id) {
        Usages known = usages;
        return known == null ? 0 : known.touch(id);
    }

    Usages usages() {
        if (usages == null) {
            usages = new Usages(partitions);
        }
        return usages;
    }

    /** Makes the entry the one that holds changes. */
    void hold(PagedEntry entry) {
        if (uncommitted != entry) {
            commit();
            uncommitted = entry;
        }
    }

    /** Ends the entry's holding changes, and tells whether it did. */
    boolean release(PagedEntry entry) {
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

    /** What the partition keeps on the heap, for the {@link Manifest}. */
    byte[] save() {
        commit();
        byte[] keysRoot = keys.tree.root().array();
        byte[] deadlinesRoot = deadlines.tree.root().array();
        return ByteBuffer.allocate(2 * Long.BYTES + keysRoot.length + deadlinesRoot.length)
                .putLong(expiring)
                .putLong(keys.displaced)
                .put(keysRoot)
                .put(deadlinesRoot)
                .array();
    }

    void restore(ByteBuffer source) {
        expiring = source.getLong();
        keys.displaced = source.getLong();
        keys.tree.setRoot(Node.read(source));
        deadlines.tree.setRoot(Node.read(source));
    }

    private PagedEntry load(KeyIndex.Place place) {
        return new PagedEntry(this, place, new KeyRecord(pages.records.require(place.id())), true);
    }

    private static Tree newIndex(Pages pages) {
        int nodeSize = pages.geometry.indexNodeSize();
        return new Tree(new Space(pages, Space.NONE), Node.EMPTY_LEAF, nodeSize, nodeSize);
    }
}
