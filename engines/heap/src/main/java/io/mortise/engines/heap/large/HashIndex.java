package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;

/**
 * Finds a record's address from the hash of its key, by linear hashing over {@linkplain HashSegment segments}.
 *
 * <p>The low bits of a tag choose the segment. As the index grows, segments are split one at a time in a fixed order,
 * and as it shrinks they are joined in reverse, so no step touches more than two of them.
 *
 * <p>A walk goes by <em>position</em>, which is the tag with its bits reversed. Each segment holds one range of
 * positions, and a split cuts that range in half, so a cursor means the same at any size. Slots are chosen by the other
 * end of the tag; a client that deletes or copies in the order of the walk therefore builds no long probe chains.
 */
final class HashIndex {

    static final long ABSENT = -1;

    private static final int POSITIONS = 1 << HashSegment.TAG_BITS;
    private static final int SPLIT_LOAD = 1024;
    private static final int JOIN_LOAD = SPLIT_LOAD / 4;
    private static final int SEGMENT_OVERHEAD = 48;
    private static final int TOLERATED_EXCESS = 8;

    /** Beyond this, too few bits of a tag would be left to choose a slot; the segments grow instead. */
    private static final int MAX_SEGMENTS = POSITIONS / SPLIT_LOAD;

    private final Generations generations;
    private HashSegment[] segments;
    private int segmentCount = 1;
    private long size;
    private long slotCount;

    /** No segment has more slots than this. */
    private int widest;

    HashIndex(Generations generations) {
        this.generations = generations;
        this.segments = new HashSegment[] {newSegment(0)};
    }

    static int tag(long hash) {
        return Math.max(1, (int) (hash >>> RecordLog.ADDRESS_BITS));
    }

    /** An index that can only be read, and that shares its segments with this one. */
    HashIndex snapshot() {
        HashIndex snapshot = new HashIndex(generations);
        snapshot.segments = Arrays.copyOf(segments, segmentCount);
        snapshot.segmentCount = segmentCount;
        snapshot.size = size;
        snapshot.widest = widest;
        return snapshot;
    }

    long size() {
        return size;
    }

    long bytesUsed() {
        return slotCount * Long.BYTES + (long) segmentCount * SEGMENT_OVERHEAD;
    }

    long find(int tag, Bytes key, RecordLog log) {
        return segments[segmentOf(tag)].find(tag, key, log);
    }

    /**
     * Loads the tags' slots and records. Each loop decides nothing on what it loads, so that its misses overlap.
     *
     * @param addresses gets the addresses of the records that probably have the tags
     * @return how many addresses there are
     */
    int prefetch(int[] tags, RecordLog log, long[] addresses) {
        for (int at = 0; at < tags.length; at++) {
            addresses[at] = segments[segmentOf(tags[at])].entryAtHome(tags[at]);
        }
        int found = 0;
        for (int at = 0; at < tags.length; at++) {
            long entry = addresses[at] == HashSegment.EMPTY
                    ? HashSegment.EMPTY
                    : segments[segmentOf(tags[at])].firstWith(tags[at]);
            addresses[found] = HashSegment.address(entry);
            found += entry == HashSegment.EMPTY ? 0 : 1;
        }
        for (int at = 0; at < found; at++) {
            log.touch(addresses[at]);
        }
        return found;
    }

    void add(int tag, long address) {
        int number = segmentOf(tag);
        if (segments[number].isCrowded()) {
            refit(number);
        }
        writable(number).add(HashSegment.entry(tag, address));
        if (++size > (long) segmentCount * SPLIT_LOAD && segmentCount < MAX_SEGMENTS) {
            split();
        }
    }

    void replace(int tag, long address, long newAddress) {
        writable(segmentOf(tag)).replace(HashSegment.entry(tag, address), HashSegment.entry(tag, newAddress));
    }

    void remove(int tag, long address) {
        int number = segmentOf(tag);
        writable(number).remove(HashSegment.entry(tag, address));
        if (segments[number].isSparse()) {
            refit(number);
        }
        if (--size < (long) segmentCount * JOIN_LOAD && segmentCount > 1) {
            join();
        }
    }

    void forEach(LongConsumer visitor) {
        for (int number = 0; number < segmentCount; number++) {
            HashSegment segment = segments[number];
            for (int slot = 0; slot < segment.capacity(); slot++) {
                long entry = segment.entryAt(slot);
                if (entry != HashSegment.EMPTY) {
                    visitor.accept(HashSegment.address(entry));
                }
            }
        }
    }

    /** Visits a range of positions that holds about {@code count} entries, and returns its end, or 0 after the last. */
    long scan(long cursor, int count, LongConsumer visitor) {
        int from = (int) (cursor & (POSITIONS - 1));
        long wanted = Math.max(count, 1);
        long found = Math.max(size, 1);
        int to = POSITIONS;
        int width = POSITIONS;
        long[] addresses;
        do { // Again if the range is crowded, as it is where a client that deletes while it walks has not been yet.
            to = (int) Math.min(from + Math.max(width * wanted / found, 1), to);
            addresses = addressesBetween(from, to);
            found = addresses.length;
            width = to - from;
        } while (found > 2 * wanted + TOLERATED_EXCESS && width > 1);
        for (long address : addresses) {
            visitor.accept(address);
        }
        return to == POSITIONS ? 0 : to;
    }

    /** Draws slots until one is taken, as if all segments were equally wide, which gives every entry the same chance. */
    long random(RandomGenerator random) {
        if (size == 0) {
            throw new IllegalStateException("the collection is empty");
        }
        while (true) {
            HashSegment segment = segments[random.nextInt(segmentCount)];
            int slot = random.nextInt(widest);
            if (slot < segment.capacity() && segment.entryAt(slot) != HashSegment.EMPTY) {
                return HashSegment.address(segment.entryAt(slot));
            }
        }
    }

    private long[] addressesBetween(int from, int to) {
        LongStream.Builder addresses = LongStream.builder();
        int position = from;
        while (position < to) {
            int number = segmentOf(reverse(position));
            visit(segments[number], from, to, addresses);
            position = reverse(number) + (POSITIONS >>> depth(number));
        }
        return addresses.build().toArray();
    }

    private static void visit(HashSegment segment, int from, int to, LongConsumer visitor) {
        for (int slot = 0; slot < segment.capacity(); slot++) {
            long entry = segment.entryAt(slot);
            int position = reverse(HashSegment.tag(entry));
            if (Integer.compareUnsigned(position - from, to - from) < 0 && entry != HashSegment.EMPTY) {
                visitor.accept(HashSegment.address(entry));
            }
        }
    }

    private static int reverse(int tagOrPosition) {
        return Integer.reverse(tagOrPosition) >>> (Integer.SIZE - HashSegment.TAG_BITS);
    }

    private int segmentOf(int tag) {
        int round = Integer.highestOneBit(segmentCount);
        int number = tag & (2 * round - 1);
        return number < segmentCount ? number : number - round;
    }

    /** How many low bits the tags of a segment have in common. */
    private int depth(int number) {
        int round = Integer.highestOneBit(segmentCount);
        boolean isSplit = (number | round) < segmentCount;
        return Integer.numberOfTrailingZeros(round) + (isSplit ? 1 : 0);
    }

    private void split() {
        if (segmentCount == segments.length) {
            segments = Arrays.copyOf(segments, 2 * segmentCount);
        }
        int bit = Integer.highestOneBit(segmentCount);
        HashSegment whole = segments[segmentCount - bit];
        int upperCount = 0;
        for (int slot = 0; slot < whole.capacity(); slot++) {
            upperCount += Integer.bitCount(HashSegment.tag(whole.entryAt(slot)) & bit);
        }
        HashSegment lower = newSegment(whole.count() - upperCount);
        HashSegment upper = newSegment(upperCount);
        lower.addAll(whole, bit, 0);
        upper.addAll(whole, bit, bit);
        slotCount -= whole.capacity();
        segments[segmentCount - bit] = lower;
        segments[segmentCount++] = upper;
    }

    private void join() {
        HashSegment upper = segments[--segmentCount];
        int number = segmentCount - Integer.highestOneBit(segmentCount);
        segments[number] = combine(segments[number], upper);
        Arrays.fill(segments, segmentCount, segmentCount + 1, null);
        if (segmentCount <= segments.length / 4) {
            segments = Arrays.copyOf(segments, 2 * segmentCount);
        }
    }

    private void refit(int number) {
        segments[number] = combine(segments[number]);
    }

    private HashSegment combine(HashSegment... parts) {
        int count = 0;
        for (HashSegment part : parts) {
            count += part.count();
        }
        HashSegment combined = newSegment(count);
        for (HashSegment part : parts) {
            combined.addAll(part, 0, 0);
            slotCount -= part.capacity();
        }
        if (segmentCount == 1) {
            widest = combined.capacity();
        }
        return combined;
    }

    private HashSegment newSegment(int expected) {
        HashSegment segment = new HashSegment(generations.current(), expected);
        slotCount += segment.capacity();
        widest = Math.max(widest, segment.capacity());
        return segment;
    }

    private HashSegment writable(int number) {
        if (generations.isShared(segments[number].generation())) {
            segments[number] = segments[number].copy(generations.current());
        }
        return segments[number];
    }
}
