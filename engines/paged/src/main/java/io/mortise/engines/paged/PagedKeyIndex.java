package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import java.util.ArrayList;
import java.util.List;

/**
 * Which keys a partition has, in order of position. It is touched only when a key is created or deleted, or to walk.
 *
 * <p>A key's record lies at its <em>home</em>, an id that follows from its hash, so it is found without the index.
 *
 * <pre>
 * home:  | 1 | position: the hash's first 32 bits | more of the hash | partition |
 * </pre>
 *
 * <p>In the rare case that another key has that home, the newer one is <em>displaced</em> to a fresh id. The tree's keys
 * are homes, followed by the id where that differs. While a partition has a displaced key, a miss looks here too.
 */
final class PagedKeyIndex {

    private static final int POSITION_SHIFT = 31;

    final BTree tree;
    private final int partition;
    private final int partitions;
    long displaced;

    /** Where a key's record belongs, and where it is. */
    record Location(long home, long id) {
        long position() {
            return (home & Long.MAX_VALUE) >>> POSITION_SHIFT;
        }

        Bytes key() {
            return home == id ? BigEndian.pack(home) : BigEndian.pack(home, id);
        }
    }

    PagedKeyIndex(BTree tree, int partition, int partitions) {
        this.tree = tree;
        this.partition = partition;
        this.partitions = partitions;
    }

    long homeOf(long hash) {
        return Long.MIN_VALUE | (hash >>> 1 & -partitions) | partition;
    }

    Location at(long rank) {
        Bytes key = tree.key(rank);
        return new Location(BigEndian.number(key, 0), BigEndian.number(key, key.length() / Long.BYTES - 1));
    }

    /** How many keys stand before the position. */
    long countBefore(long position) {
        return tree.countBelow(BigEndian.pack(Long.MIN_VALUE | position << POSITION_SHIFT));
    }

    /** The places of the keys that were displaced from a home. */
    List<Location> displacedFrom(long home) {
        if (displaced == 0) {
            return List.of();
        }
        List<Location> places = new ArrayList<>();
        for (long rank = tree.countUpTo(BigEndian.pack(home)); rank < tree.size() && at(rank).home == home; rank++) {
            places.add(at(rank));
        }
        return places;
    }

    /** Finds a place for a new key. */
    Location add(Key key, PageManager pages) {
        long home = homeOf(key.hash());
        Location location = new Location(home, home);
        long rank = tree.find(location.key());
        if (rank >= 0) {
            location = new Location(home, pages.allocate(1));
            rank = tree.find(location.key());
            displaced++;
        }
        tree.insert(~rank, location.key(), Bytes.EMPTY);
        return location;
    }

    void remove(Location location) {
        tree.remove(location.key());
        if (location.home != location.id) {
            displaced--;
        }
    }
}
