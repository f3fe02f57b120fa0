package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Key;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * The index of keys for a record store without order. The tree has every key, as its home.
 *
 * <pre>
 * home:  | 1 | position: the hash's first 32 bits | more of the hash | partition |
 * </pre>
 *
 * <p>New homes wait on the heap, and go into the tree in batches. Adding them one by one would copy a leaf and all the
 * branches above it for every key, which is most of the cost of creating a key.
 */
final class TreeKeyIndex extends PagedKeyIndex {

    private static final int POSITION_SHIFT = 31;

    /** A batch has this fraction of the tree's size, up to {@link #MAX_BATCH}. That gives each leaf several keys. */
    private static final int BATCH_SHARE = 4;

    private static final int MAX_BATCH = 8192;

    private final int partition;
    private final int partitions;
    private long displaced;
    private long[] batch = {};
    private int batched;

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
        return tree.size() + batched;
    }

    @Override
    long displacedCount() {
        return displaced;
    }

    @Override
    Location add(Key key) {
        Location location = place(key);
        if (location.id() != location.home()) {
            tree.put(location.key(), Bytes.EMPTY);
            displaced++;
            return location;
        }
        if (batched == batch.length) {
            flush();
            int capacity = (int) Math.min(tree.size() / BATCH_SHARE + 1, MAX_BATCH);
            batch = capacity == batch.length ? batch : new long[capacity];
        }
        batch[batched++] = location.home();
        return location;
    }

    @Override
    void remove(Location location) {
        if (!tree.remove(location.key())) {
            int index = --batched;
            while (batch[index] != location.home()) {
                index--;
            }
            batch[index] = batch[batched];
        } else if (location.home() != location.id()) {
            displaced--;
        }
    }

    @Override
    void flush() {
        if (batched > 0) {
            tree.addAll(Arrays.stream(batch, 0, batched)
                    .sorted()
                    .mapToObj(BigEndian::pack)
                    .toList());
            batched = 0;
        }
    }

    @Override
    long scan(long from, int count, Consumer<StoredKey> visitor) {
        flush();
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
        long rank = random.nextLong(size());
        if (rank < batched) {
            return load(new Location(batch[(int) rank], batch[(int) rank]));
        }
        return load(at(rank - batched));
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
