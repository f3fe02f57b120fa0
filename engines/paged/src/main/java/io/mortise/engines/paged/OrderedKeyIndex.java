package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Key;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * The index of keys for an {@link OrderedRecordStore}. A partition's homes are one range of ids, in order of position, so
 * the store itself lists the keys. The tree has only the displaced ones, and creating a key writes only its record.
 *
 * <pre>
 * home:  | 1 | partition | position: the hash's first 32 bits | more of the hash |
 * </pre>
 */
final class OrderedKeyIndex extends PagedKeyIndex {

    /** The most records that a scan holds at once. */
    private static final int BATCH = 257;

    /** A random key is drawn from a window of homes that has this many keys on average. */
    private static final int WINDOW_KEYS = 16;

    private static final int MAX_DRAWS = 16;

    /** How many bits of a home come before the hash. */
    private final int prefixBits;

    private final long firstHome;
    private final long lastHome;
    private long size;

    OrderedKeyIndex(BTree tree, PageManager pages, int partition, int partitions) {
        super(tree, pages);
        this.prefixBits = 1 + Integer.numberOfTrailingZeros(partitions);
        this.firstHome = Long.MIN_VALUE | (long) partition << (Long.SIZE - prefixBits);
        this.lastHome = firstHome | -1L >>> prefixBits;
    }

    @Override
    long homeOf(long hash) {
        return firstHome | hash >>> prefixBits;
    }

    @Override
    long size() {
        return size;
    }

    @Override
    long displacedCount() {
        return tree.size();
    }

    @Override
    Location add(Key key) {
        Location location = place(key);
        if (location.id() != location.home()) {
            tree.put(location.key(), Bytes.EMPTY);
        }
        size++;
        return location;
    }

    @Override
    void remove(Location location) {
        if (location.home() != location.id()) {
            tree.remove(location.key());
        }
        size--;
    }

    @Override
    long scan(long from, int count, Consumer<StoredKey> visitor) {
        long visited = 0;
        long previous = -1;
        for (long next = homeOf(from << Integer.SIZE); size > 0 && next <= lastHome; ) {
            int limit = (int) Math.min(Math.max(count - visited, 1) + 1, BATCH);
            NavigableMap<Long, byte[]> records = pages.records.range(next, lastHome, limit);
            long end = records.size() < limit ? lastHome : records.lastKey();
            for (StoredKey key : withDisplaced(records, next, end)) {
                long position = key.location().home() << prefixBits >>> Integer.SIZE;
                if (visited >= count && position != previous) {
                    return position;
                }
                visitor.accept(key);
                visited++;
                previous = position;
            }
            next = end + 1;
        }
        return Partition.END;
    }

    /**
     * Draws a window, and a place in it of twice as many as it has keys on average, until a key is there. That is uniform.
     * Where keys cluster, as by hash tags, it may give up and take one of the keys that follow a random position.
     */
    @Override
    StoredKey random(RandomGenerator random) {
        long windows = size / WINDOW_KEYS;
        for (int draw = 0; windows > 1 && draw < MAX_DRAWS; draw++) {
            long width = (lastHome - firstHome) / windows;
            long first = firstHome + width * random.nextLong(windows);
            long last = first + width - 1;
            int place = random.nextInt(2 * WINDOW_KEYS);
            List<StoredKey> keys = withDisplaced(pages.records.range(first, last, place + 1), first, last);
            if (place < keys.size()) {
                return keys.get(place);
            }
        }
        List<StoredKey> run = new ArrayList<>();
        scan(windows > 1 ? random.nextLong(Partition.END) : 0, 2 * WINDOW_KEYS, run::add);
        if (run.isEmpty()) {
            scan(0, 2 * WINDOW_KEYS, run::add);
        }
        return run.get(random.nextInt(run.size()));
    }

    @Override
    long savedCount() {
        return size;
    }

    @Override
    void restoreCount(long count) {
        size = count;
    }

    /** The keys whose homes are in a range, in order, given the records that lie there. */
    private List<StoredKey> withDisplaced(Map<Long, byte[]> records, long first, long last) {
        List<StoredKey> keys = new ArrayList<>(displacedFrom(first, last));
        records.forEach((home, record) -> keys.add(new StoredKey(new Location(home, home), record)));
        keys.sort(Comparator.comparingLong(key -> key.location().home()));
        return keys;
    }
}
