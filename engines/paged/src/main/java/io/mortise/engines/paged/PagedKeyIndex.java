package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Which keys a partition has, in order of position. It is touched only when a key is created or deleted, or to walk.
 *
 * <p>A key's record lies at its <em>home</em>, a negative id that follows from its hash, so it is found without the
 * index. In the rare case that another key has that home, the newer one is <em>displaced</em> to a fresh id. The
 * {@link #tree} has each displaced key, as its home followed by its id. While a partition has such a key, a miss looks
 * there too.
 */
abstract sealed class PagedKeyIndex permits TreeKeyIndex, OrderedKeyIndex {

    final BTree tree;
    final PageManager pages;

    /** The home that {@link #recordAt} has last found vacant, until a key is added. It saves {@link #place} a read. */
    private long vacantHome;

    /** Where a key's record belongs, and where it is. */
    record Location(long home, long id) {
        Bytes key() {
            return home == id ? BigEndian.pack(home) : BigEndian.pack(home, id);
        }
    }

    /** A key's location, with its record. */
    record StoredKey(Location location, byte[] record) {}

    PagedKeyIndex(BTree tree, PageManager pages) {
        this.tree = tree;
        this.pages = pages;
    }

    abstract long homeOf(long hash);

    abstract long size();

    abstract long displacedCount();

    /** Finds a place for a new key. Every other key's record has been written. */
    abstract Location add(Key key);

    abstract void remove(Location location);

    /** See {@link Partition#scan}. */
    abstract long scan(long from, int count, Consumer<StoredKey> visitor);

    /** See {@link Partition#random}. */
    abstract StoredKey random(RandomGenerator random);

    /** The one number that the index needs besides its tree, for the {@link StoreManifest}. */
    abstract long savedCount();

    abstract void restoreCount(long count);

    /** Makes the {@link #tree} complete. */
    void flush() {}

    /** The record that lies at a home, or null. */
    final byte @Nullable [] recordAt(long home) {
        byte[] record = pages.records.get(home);
        vacantHome = record == null ? home : 0;
        return record;
    }

    /** Where a new key goes: to its home, unless another key is there. */
    final Location place(Key key) {
        long home = homeOf(key.hash());
        boolean vacant = home == vacantHome || pages.records.get(home) == null;
        vacantHome = 0;
        return new Location(home, vacant ? home : pages.allocate(1));
    }

    /** The keys that were displaced from the homes in a range. */
    final List<StoredKey> displacedFrom(long firstHome, long lastHome) {
        if (displacedCount() == 0) {
            return List.of();
        }
        List<StoredKey> found = new ArrayList<>();
        for (long rank = tree.countUpTo(BigEndian.pack(firstHome));
                rank < tree.size() && at(rank).home <= lastHome;
                rank++) {
            found.add(load(at(rank)));
        }
        return found;
    }

    /** The location that the tree has at a rank. */
    final Location at(long rank) {
        Bytes key = tree.key(rank);
        return new Location(BigEndian.number(key, 0), BigEndian.number(key, key.length() / Long.BYTES - 1));
    }

    final StoredKey load(Location location) {
        return new StoredKey(location, pages.records.require(location.id));
    }
}
