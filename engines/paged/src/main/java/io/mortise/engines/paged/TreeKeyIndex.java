package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Key;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * The index of keys for a record store without order. The tree has every key, as its home.
 *
 * <pre>
 * home:  | 1 | position: the hash's first 32 bits | more of the hash | partition |
 * </pre>
 */
final class TreeKeyIndex extends PagedKeyIndex {

    private static final int POSITION_SHIFT = 31;

    private final int partition;
    private final int partitions;
    private long displaced;

    TreeKeyIndex(BTree tree, PageManager pages, int partition, int partitions) {
        super(tree, pages);
        this.partition = partition;
        this.partitions = partitions;
    }

    @Override
    long homeOf(long hash) {
        return Long.MIN_VALUE | (hash >>> 1 & -partitions) | partition;
    }

    @Override
    long size() {
        return tree.size();
    }

    @Override
    long displacedCount() {
        return displaced;
    }

    @Override
    Location add(Key key) {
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

    @Override
    void remove(Location location) {
        tree.remove(location.key());
        if (location.home() != location.id()) {
            displaced--;
        }
    }

    @Override
    long scan(long from, int count, Consumer<StoredKey> visitor) {
        long first = tree.countBelow(BigEndian.pack(Long.MIN_VALUE | from << POSITION_SHIFT));
        long previous = -1;
        for (long rank = first; rank < size(); rank++) {
            Location location = at(rank);
            long position = (location.home() & Long.MAX_VALUE) >>> POSITION_SHIFT;
            if (rank - first >= count && position != previous) {
                return position;
            }
            visitor.accept(load(location));
            previous = position;
        }
        return Partition.END;
    }

    @Override
    StoredKey random(RandomGenerator random) {
        return load(at(random.nextLong(size())));
    }

    @Override
    long savedCount() {
        return displaced;
    }

    @Override
    void restoreCount(long count) {
        displaced = count;
    }
}
