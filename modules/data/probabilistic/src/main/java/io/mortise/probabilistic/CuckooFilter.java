package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.value.SortedMapValue;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A cuckoo filter, after Fan and others, that grows by further sub-filters. The key's map has a {@link CuckooHeader}, and
 * an array of buckets for each sub-filter. A bucket is a row of one-byte slots, each with an item's fingerprint or 0.
 *
 * <p>An item may be in two buckets of each sub-filter. Either bucket follows from the other and the fingerprint, so a
 * fingerprint can be moved without its item. Nothing here is random. The order in which slots are tried decides the stored
 * bytes, and so must stay the same as in RedisBloom.
 */
final class CuckooFilter {

    private static final byte FREE = 0;
    private static final int NONE = -1;

    private final Call call;
    private final SortedMapValue map;
    private CuckooHeader header;

    /** Opens an existing filter. */
    CuckooFilter(Call call, SortedMapValue map) {
        this.call = call;
        this.map = map;
        this.header = CuckooHeader.read(Fields.header(map));
    }

    /** Fills the empty map with a filter whose slots are all free. */
    static void create(Call call, SortedMapValue map, CuckooHeader header) {
        Commands.requireRoom(
                call,
                IntStream.range(0, header.subFilters())
                        .mapToDouble(header::bytesOf)
                        .toArray());
        map.put(Fields.HEADER, header.toBytes());
        for (int number = 0; number < header.subFilters(); number++) {
            Fields.allocate(map, number, (long) header.bytesOf(number));
        }
    }

    CuckooHeader header() {
        return header;
    }

    boolean contains(Bytes item) {
        Place place = Place.of(item);
        for (int number = 0; number < header.subFilters(); number++) {
            if (find(number, place, place.fingerprint) != NONE) {
                return true;
            }
        }
        return false;
    }

    long count(Bytes item) {
        Place place = Place.of(item);
        long count = 0;
        for (int number = 0; number < header.subFilters(); number++) {
            count += countIn(number, place) + countIn(number, place.alternative());
        }
        return count;
    }

    /** Adds the item, or returns false if the filter is full. It throws, with nothing changed, if it has no room to grow. */
    boolean add(Bytes item) {
        Place place = Place.of(item);
        boolean stored = false;
        for (int number = header.subFilters() - 1; number >= 0 && !stored; number--) {
            stored = replace(number, place, FREE, place.fingerprint);
        }
        stored = stored
                || displace(header.subFilters() - 1, place)
                || (grow() && replace(header.subFilters() - 1, place, FREE, place.fingerprint));
        if (stored) {
            update(header.items() + 1, header.deletes(), header.subFilters());
        }
        return stored;
    }

    /** Deletes one copy of the item, and returns whether there was one. */
    boolean delete(Bytes item) {
        Place place = Place.of(item);
        for (int number = header.subFilters() - 1; number >= 0; number--) {
            if (replace(number, place, place.fingerprint, FREE)) {
                update(header.items() - 1, header.deletes() + 1, header.subFilters());
                if (header.subFilters() > 1 && (double) header.deletes() > (double) header.items() * 0.1) {
                    compact(false);
                }
                return true;
            }
        }
        return false;
    }

    /**
     * Moves fingerprints to older sub-filters, and drops the newest sub-filters that this empties.
     *
     * @param thorough whether to go on after a sub-filter that could not be emptied
     */
    void compact(boolean thorough) {
        int kept = header.subFilters();
        for (int number = kept - 1; number > 0; number--) {
            boolean emptied = drain(number);
            if (emptied && number == kept - 1) {
                map.remove(Fields.array(--kept));
            } else if (!emptied && !thorough) {
                break;
            }
        }
        update(header.items(), 0, kept);
    }

    /** Moves what fits into the older sub-filters, and returns whether that was everything. */
    private boolean drain(int number) {
        Bytes array = Fields.array(number);
        int length = map.length(array);
        boolean emptied = true;
        for (int start = 0, part; start < length; start += part) {
            part = Math.min(Fields.BLOCK_BYTES, length - start);
            byte[] slots = map.read(array, start, part).toArray();
            boolean changed = false;
            for (int index = 0; index < part; index++) {
                if (slots[index] != FREE
                        && storeBelow(number, new Place((start + index) / header.bucketSize(), slots[index]))) {
                    slots[index] = FREE;
                    changed = true;
                }
                emptied &= slots[index] == FREE;
            }
            if (changed) {
                map.write(array, start, Bytes.wrap(slots));
            }
        }
        return emptied;
    }

    private boolean storeBelow(int limit, Place place) {
        for (int number = 0; number < limit; number++) {
            if (replace(number, place, FREE, place.fingerprint)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Makes room in a full bucket: its victim goes to the victim's other bucket, and so on. The moves are planned first, and
     * are written only if they end at a free slot.
     */
    private boolean displace(int number, Place first) {
        Map<Integer, Byte> plan = new HashMap<>();
        Place homeless = first;
        for (int move = 0; move < header.maxIterations(); move++) {
            int slot = bucketStart(number, homeless) + move % header.bucketSize();
            Byte planned = plan.put(slot, homeless.fingerprint);
            byte victim = planned != null
                    ? planned
                    : map.read(Fields.array(number), slot, 1).at(0);
            homeless = new Place(homeless.bucket, victim).alternative();
            int free = findInBucket(number, homeless, FREE);
            if (free != NONE) {
                plan.put(free, victim);
                plan.forEach((changed, fingerprint) -> set(number, changed, fingerprint));
                return true;
            }
        }
        return false;
    }

    private boolean grow() {
        int number = header.subFilters();
        if (header.expansion() == 0 || number == CuckooHeader.MAX_SUB_FILTERS) {
            return false;
        }
        Commands.requireRoom(call, header.bytesOf(number));
        Fields.allocate(map, number, (long) header.bytesOf(number));
        update(header.items(), header.deletes(), number + 1);
        return true;
    }

    /** Overwrites the first slot in the two buckets that has the wanted content, and returns whether there is one. */
    private boolean replace(int number, Place place, byte wanted, byte replacement) {
        int slot = find(number, place, wanted);
        if (slot != NONE) {
            set(number, slot, replacement);
        }
        return slot != NONE;
    }

    private int find(int number, Place place, byte wanted) {
        int slot = findInBucket(number, place, wanted);
        return slot != NONE ? slot : findInBucket(number, place.alternative(), wanted);
    }

    private int findInBucket(int number, Place place, byte wanted) {
        int start = bucketStart(number, place);
        int index = map.read(Fields.array(number), start, header.bucketSize()).indexOf(wanted, 0);
        return index < 0 ? NONE : start + index;
    }

    private int countIn(int number, Place place) {
        Bytes bucket = map.read(Fields.array(number), bucketStart(number, place), header.bucketSize());
        int count = 0;
        for (int index = 0; index < bucket.length(); index++) {
            count += bucket.at(index) == place.fingerprint ? 1 : 0;
        }
        return count;
    }

    private int bucketStart(int number, Place place) {
        return (place.bucket & (header.bucketsOf(number) - 1)) * header.bucketSize();
    }

    private void set(int number, int slot, byte fingerprint) {
        map.write(Fields.array(number), slot, Bytes.wrap(new byte[] {fingerprint}));
    }

    private void update(long items, long deletes, int subFilters) {
        header = header.withCounts(items, deletes, subFilters);
        map.write(Fields.HEADER, 0, header.toBytes());
    }

    /** A fingerprint with one of its buckets. Each sub-filter uses as many low bits of the bucket's number as it needs. */
    private record Place(int bucket, byte fingerprint) {

        static Place of(Bytes item) {
            long hash = Murmur2.hash64(item, 0);
            return new Place((int) hash, (byte) (Long.remainderUnsigned(hash, 255) + 1));
        }

        Place alternative() {
            return new Place(bucket ^ (Byte.toUnsignedInt(fingerprint) * Murmur2.MULTIPLIER_32), fingerprint);
        }
    }
}
