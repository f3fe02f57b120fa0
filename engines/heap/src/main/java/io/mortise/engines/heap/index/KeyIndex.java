package io.mortise.engines.heap.index;

import io.mortise.api.engine.Partition;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * A partition's {@linkplain Link links}, in order of prefix.
 *
 * <p>This is extendible hashing: the first bits of a prefix pick a {@link Segment} from a directory, where a segment
 * with fewer bits of its own fills several places. Segments grow, shrink, split and merge one at a time and have a
 * bounded size, so no step takes longer as the partition grows.
 */
public final class KeyIndex {

    private static final int SPLIT_COUNT = 16 * 1024;
    private static final int MERGE_COUNT = SPLIT_COUNT / 2;
    private static final int MAX_DEPTH = 16;
    private static final int PREFIX_END = 1 << Link.PREFIX_BITS;

    /** With this many first capacities, one apart, the range of one growth step is covered. */
    private static final int PHASES = 7;

    private final int leastDepth;

    /** How many links there are for each value of the bits that are not spread evenly: on a cluster node, for each slot. */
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
        Arrays.setAll(directory, place -> Segment.empty(Segment.MIN_CAPACITY + number % PHASES, leastDepth));
        segmentBytes = directory.length * bytes(directory[0]);
    }

    public long size() {
        return size;
    }

    public long bytesUsed() {
        return segmentBytes + (long) directory.length * Integer.BYTES;
    }

    /** The first link that may be that of the hash, or {@link Link#NONE}. It is safe without the lock. */
    public long first(long hash) {
        int prefix = Link.prefix(hash);
        long[] segment = segment(prefix);
        return segment == null ? Link.NONE : matching(segment[Segment.seek(segment, prefix)], prefix);
    }

    /** The next link with the same prefix, or {@link Link#NONE}. */
    public long next(long link) {
        int prefix = Link.prefix(link);
        long[] segment = segment(prefix);
        return matching(segment[Segment.slotOf(segment, link) + 1], prefix);
    }

    /** Loads the slots where a search for the hash starts, and returns a number that depends on them. Needs no lock. */
    public long touch(long hash) {
        int prefix = Link.prefix(hash);
        long[] segment = segment(prefix);
        if (segment == null) {
            return 0;
        }
        int home = Segment.home(segment, prefix);
        return segment[home] + segment[home + Segment.OVERFLOW];
    }

    public void add(long link) {
        int prefix = Link.prefix(link);
        if (Segment.isCrowded(segment(prefix))) {
            grow(prefix);
        }
        long[] segment = segment(prefix);
        long[] longer = Segment.add(segment, link);
        if (longer != segment) {
            segmentBytes -= bytes(segment);
            install(longer, prefix);
        }
        size++;
        regionSizes[regionOf(prefix)]++;
    }

    public void remove(long link) {
        int prefix = Link.prefix(link);
        long[] segment = segment(prefix);
        Segment.remove(segment, link);
        size--;
        regionSizes[regionOf(prefix)]--;
        if (Segment.isSparse(segment)) {
            shrink(prefix);
        }
    }

    /** Replaces a link with one of the same prefix. */
    public void replace(long link, long replacement) {
        long[] segment = segment(Link.prefix(link));
        segment[Segment.slotOf(segment, link)] = replacement;
    }

    /** Visits links as {@link Partition#scan} visits entries. */
    public long scan(long from, int count, LongConsumer visitor) {
        int remaining = Math.max(1, count);
        int previous = -1;
        int prefix = (int) ((from + (1 << Link.POSITION_SHIFT) - 1) >>> Link.POSITION_SHIFT);
        while (prefix < PREFIX_END) {
            long[] segment = segment(prefix);
            for (int slot = Segment.seek(segment, prefix); slot < segment.length; slot++) {
                long link = segment[slot];
                if (link != Link.NONE) {
                    if (remaining-- <= 0 && Link.prefix(link) != previous) {
                        return Link.position(link);
                    }
                    previous = Link.prefix(link);
                    visitor.accept(link);
                }
            }
            prefix = (prefix | (span(Segment.depth(segment)) - 1)) + 1;
        }
        return Partition.END;
    }

    /** A link of an index that is not empty. */
    public long random(RandomGenerator random) {
        if (size == 0) {
            throw new IllegalStateException("the partition is empty");
        }
        int region = 0;
        for (long rank = random.nextLong(size); rank >= regionSizes[region]; region++) {
            rank -= regionSizes[region];
        }
        int places = directory.length >> leastDepth;
        long link = Link.NONE;
        while (link == Link.NONE) {
            long[] segment = directory[region * places + random.nextInt(places)];
            link = segment[random.nextInt(Segment.FIRST_SLOT, segment.length)];
        }
        return link;
    }

    /** A reader without the lock can see a new directory before its content, and then gets null. */
    private long[] segment(int prefix) {
        long[][] segments = directory;
        return segments[(int) (((long) prefix * segments.length) >>> Link.PREFIX_BITS)];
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
        long[] links = Segment.links(old);
        int bit = span(depth);
        int middle = 0;
        while (middle < links.length && (Link.prefix(links[middle]) & bit) == 0) {
            middle++;
        }
        long[] lower = Segment.of(links, 0, middle, depth);
        long[] upper = Segment.of(links, middle, links.length, depth);
        if (directory.length < 1 << depth) {
            long[][] doubled = new long[directory.length * 2][];
            Arrays.setAll(doubled, place -> directory[place / 2]);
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
        long[] links = Segment.links(old);
        install(Segment.of(links, 0, links.length, depth), prefix);
        for (long[] segment : old) {
            segmentBytes -= bytes(segment);
        }
    }

    /** Puts the segment in all its places, which are those around the prefix. */
    private void install(long[] segment, int prefix) {
        int depth = Segment.depth(segment);
        int places = directory.length >> depth;
        int first = prefix / span(depth) * places;
        Arrays.fill(directory, first, first + places, segment);
        segmentBytes += bytes(segment);
    }

    private int regionOf(int prefix) {
        return prefix >>> (Link.PREFIX_BITS - leastDepth);
    }

    /** How many prefixes belong to a segment of that depth. */
    private static int span(int depth) {
        return PREFIX_END >> depth;
    }

    private static long matching(long link, int prefix) {
        return Link.prefix(link) == prefix ? link : Link.NONE;
    }

    private static long bytes(long[] segment) {
        return (long) segment.length * Long.BYTES;
    }
}
