package io.mortise.engines.heap.index;

import io.mortise.api.engine.Partition;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * A partition's {@linkplain KeyPointer pointers}, in order of prefix.
 *
 * <p>This is extendible hashing: the first bits of a prefix pick a {@link Segment} from a directory, where a segment
 * with fewer bits of its own fills several places. Segments grow, shrink, split and merge one at a time and have a
 * bounded size, so no step takes longer as the partition grows.
 */
public final class KeyIndex {

    private static final int SPLIT_COUNT = 16 * 1024;
    private static final int MERGE_COUNT = SPLIT_COUNT / 2;
    private static final int MAX_DEPTH = 16;
    private static final int PREFIX_END = 1 << KeyPointer.PREFIX_BITS;

    /** With this many first capacities, one apart, the range of one growth step is covered. */
    private static final int PHASES = 7;

    private final int leastDepth;

    /** How many pointers there are for each value of the bits that are not spread evenly: on a cluster node, for each slot. */
    private final long[] regionSizes;

    private long[][] directory;
    private long size;
    private long segmentBytes;

    /**
     * Indexes with different numbers grow at different sizes, though keys fill them evenly.
     *
     * @param leastDepth how many of a prefix's first bits are not spread evenly, so that no segment may span them
     */
    public KeyIndex(int number, int leastDepth) {
        this.leastDepth = leastDepth;
        regionSizes = new long[1 << leastDepth];
        directory = new long[1 << leastDepth][];
        Arrays.setAll(directory, index -> Segment.empty(Segment.MIN_CAPACITY + number % PHASES, leastDepth));
        segmentBytes = directory.length * bytes(directory[0]);
    }

    public long size() {
        return size;
    }

    public long bytesUsed() {
        return segmentBytes + (long) directory.length * Integer.BYTES;
    }

    /** The first pointer that may be that of the hash, or {@link KeyPointer#NONE}. */
    public long first(long hash) {
        int prefix = KeyPointer.prefix(hash);
        long[] segment = segment(prefix);
        return matching(segment[Segment.seek(segment, prefix)], prefix);
    }

    /** The next pointer with the same prefix, or {@link KeyPointer#NONE}. */
    public long next(long pointer) {
        int prefix = KeyPointer.prefix(pointer);
        long[] segment = segment(prefix);
        return matching(segment[Segment.slotOf(segment, pointer) + 1], prefix);
    }

    public void add(long pointer) {
        int prefix = KeyPointer.prefix(pointer);
        if (Segment.isCrowded(segment(prefix))) {
            grow(prefix);
        }
        long[] segment = segment(prefix);
        long[] longer = Segment.add(segment, pointer);
        if (longer != segment) {
            segmentBytes -= bytes(segment);
            install(longer, prefix);
        }
        size++;
        regionSizes[regionOf(prefix)]++;
    }

    public void remove(long pointer) {
        int prefix = KeyPointer.prefix(pointer);
        long[] segment = segment(prefix);
        Segment.remove(segment, pointer);
        size--;
        regionSizes[regionOf(prefix)]--;
        if (Segment.isSparse(segment)) {
            shrink(prefix);
        }
    }

    /** Replaces a pointer with one of the same prefix. */
    public void replace(long pointer, long replacement) {
        long[] segment = segment(KeyPointer.prefix(pointer));
        segment[Segment.slotOf(segment, pointer)] = replacement;
    }

    /** Visits pointers as {@link Partition#scan} visits entries. */
    public long scan(long from, int count, LongConsumer visitor) {
        int remaining = Math.max(1, count);
        int previous = -1;
        int prefix = (int) ((from + (1 << KeyPointer.POSITION_SHIFT) - 1) >>> KeyPointer.POSITION_SHIFT);
        while (prefix < PREFIX_END) {
            long[] segment = segment(prefix);
            for (int slot = Segment.seek(segment, prefix); slot < segment.length; slot++) {
                long pointer = segment[slot];
                if (pointer != KeyPointer.NONE) {
                    if (remaining-- <= 0 && KeyPointer.prefix(pointer) != previous) {
                        return KeyPointer.position(pointer);
                    }
                    previous = KeyPointer.prefix(pointer);
                    visitor.accept(pointer);
                }
            }
            prefix = (prefix | (span(Segment.depth(segment)) - 1)) + 1;
        }
        return Partition.END;
    }

    /** A pointer of an index that is not empty. */
    public long random(RandomGenerator random) {
        if (size == 0) {
            throw new IllegalStateException("the partition is empty");
        }
        int region = 0;
        for (long rank = random.nextLong(size); rank >= regionSizes[region]; region++) {
            rank -= regionSizes[region];
        }
        int copies = directory.length >> leastDepth;
        long pointer = KeyPointer.NONE;
        while (pointer == KeyPointer.NONE) {
            long[] segment = directory[region * copies + random.nextInt(copies)];
            pointer = segment[random.nextInt(Segment.FIRST_SLOT, segment.length)];
        }
        return pointer;
    }

    /** A reader without the lock can see a new directory before its content, and then gets null. */
    long[] segment(int prefix) {
        long[][] segments = directory;
        return segments[(int) (((long) prefix * segments.length) >>> KeyPointer.PREFIX_BITS)];
    }

    private void grow(int prefix) {
        long[] old = segment(prefix);
        int depth = Segment.depth(old);
        if (Segment.count(old) < SPLIT_COUNT || depth == MAX_DEPTH) {
            rebuild(prefix, depth, old);
        } else {
            split(prefix, depth + 1, old);
        }
    }

    private void split(int prefix, int depth, long[] old) {
        long[] pointers = Segment.pointers(old);
        int bit = span(depth);
        int middle = 0;
        while (middle < pointers.length && (KeyPointer.prefix(pointers[middle]) & bit) == 0) {
            middle++;
        }
        long[] lower = Segment.of(pointers, 0, middle, depth);
        long[] upper = Segment.of(pointers, middle, pointers.length, depth);
        if (directory.length < 1 << depth) {
            long[][] doubled = new long[directory.length * 2][];
            Arrays.setAll(doubled, index -> directory[index / 2]);
            directory = doubled;
        }
        install(lower, prefix & ~bit);
        install(upper, prefix | bit);
        segmentBytes -= bytes(old);
    }

    private void shrink(int prefix) {
        if (!mergeWithSibling(prefix)) {
            rebuild(prefix, Segment.depth(segment(prefix)), segment(prefix));
        }
    }

    private boolean mergeWithSibling(int prefix) {
        int depth = Segment.depth(segment(prefix));
        if (depth == leastDepth) {
            return false;
        }
        long[] lower = segment(prefix & ~span(depth));
        long[] upper = segment(prefix | span(depth));
        if (Segment.depth(lower) != Segment.depth(upper) || Segment.count(lower) + Segment.count(upper) > MERGE_COUNT) {
            return false;
        }
        rebuild(prefix, depth - 1, lower, upper);
        return true;
    }

    private void rebuild(int prefix, int depth, long[]... old) {
        long[] pointers = Segment.pointers(old);
        install(Segment.of(pointers, 0, pointers.length, depth), prefix);
        for (long[] segment : old) {
            segmentBytes -= bytes(segment);
        }
    }

    /** Puts the segment in all its places, which are those around the prefix. */
    private void install(long[] segment, int prefix) {
        int depth = Segment.depth(segment);
        int copies = directory.length >> depth;
        int first = prefix / span(depth) * copies;
        Arrays.fill(directory, first, first + copies, segment);
        segmentBytes += bytes(segment);
    }

    private int regionOf(int prefix) {
        return prefix >>> (KeyPointer.PREFIX_BITS - leastDepth);
    }

    /** How many prefixes belong to a segment of that depth. */
    private static int span(int depth) {
        return PREFIX_END >> depth;
    }

    static long matching(long pointer, int prefix) {
        return KeyPointer.prefix(pointer) == prefix ? pointer : KeyPointer.NONE;
    }

    private static long bytes(long[] segment) {
        return (long) segment.length * Long.BYTES;
    }
}
