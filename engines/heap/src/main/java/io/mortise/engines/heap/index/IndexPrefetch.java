package io.mortise.engines.heap.index;

/**
 * Looks many keys up at once, without locks. The arithmetic is done first, so that the loop that misses the cache is
 * short, and many of its loads fit in the processor's pipeline together.
 */
public final class IndexPrefetch {

    private final long[][] segments;
    private final int[] homes;
    private final int[] prefixes;

    public IndexPrefetch(int count) {
        segments = new long[count][];
        homes = new int[count];
        prefixes = new int[count];
    }

    /** Works out where the search for one of the keys starts. */
    public void locate(int index, KeyIndex keys, long hash) {
        int prefix = KeyPointer.prefix(hash);
        long[] segment = keys.segment(prefix);
        if (segment != null) {
            segments[index] = segment;
            homes[index] = Segment.home(segment, prefix);
            prefixes[index] = prefix;
        }
    }

    /** Loads the slots where the searches start, and returns a number that depends on them. */
    public long touchSlots() {
        long loaded = 0;
        for (int index = 0; index < segments.length; index++) {
            long[] segment = segments[index];
            loaded += segment == null ? 0 : segment[homes[index]] + segment[homes[index] + Segment.OVERFLOW];
        }
        return loaded;
    }

    /** For each key, the first pointer with its prefix, or {@link KeyPointer#NONE}. */
    public long[] findPointers() {
        long[] pointers = new long[segments.length];
        for (int index = 0; index < segments.length; index++) {
            long[] segment = segments[index];
            if (segment != null) {
                int slot = Segment.seek(segment, homes[index], prefixes[index]);
                pointers[index] = KeyIndex.matching(segment[slot], prefixes[index]);
            }
        }
        return pointers;
    }
}
