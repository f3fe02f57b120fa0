package io.mortise.engines.heap.large;

import static io.mortise.engines.heap.large.InvariantChecks.require;

import java.util.Arrays;

/**
 * The chunks of a list in a circular array, with where each starts, so that an index is found by binary search.
 *
 * <p>Only the differences between starts have meaning. A change therefore shifts the chunks or starts on whichever side
 * of it there are fewer, which at either end of the list is none.
 */
final class ChunkRing {

    private static final int MIN_CAPACITY = 2;
    private static final int CHUNK_OVERHEAD = 64;

    private Chunk[] chunks = new Chunk[MIN_CAPACITY];
    private long[] starts = new long[MIN_CAPACITY];
    private int first;
    private int count;
    private long size;
    private long capacities;

    /** A ring that can only be read, and that shares its chunks with this one. */
    ChunkRing snapshot() {
        ChunkRing snapshot = new ChunkRing();
        snapshot.chunks = chunks.clone();
        snapshot.starts = starts.clone();
        snapshot.first = first;
        snapshot.count = count;
        snapshot.size = size;
        return snapshot;
    }

    /** The number of chunks. */
    int count() {
        return count;
    }

    /** The number of elements. */
    long size() {
        return size;
    }

    long bytesUsed() {
        return capacities + (long) count * CHUNK_OVERHEAD;
    }

    Chunk get(int number) {
        return chunks[slot(number)];
    }

    /** The index in the list of the chunk's first element. */
    long startOf(int number) {
        return number == count ? size : starts[slot(number)] - starts[first];
    }

    /** The number of the chunk that holds the index. */
    int chunkAt(long index) {
        int low = 0;
        int high = count - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (startOf(middle) <= index) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** Takes note that a chunk has gained that many elements, and that much capacity. */
    void changed(int number, int elements, int capacity) {
        capacities += capacity;
        if (elements == 0) {
            return;
        }
        if (number < count / 2) {
            for (int before = 0; before <= number; before++) {
                starts[slot(before)] -= elements;
            }
        } else {
            for (int after = number + 1; after < count; after++) {
                starts[slot(after)] += elements;
            }
        }
        size += elements;
    }

    /** Replaces a chunk with one that has the same elements. */
    void replace(int number, Chunk chunk) {
        capacities += chunk.capacity() - get(number).capacity();
        chunks[slot(number)] = chunk;
    }

    void add(int number, Chunk chunk) {
        if (count == chunks.length) {
            resize(2 * count);
        }
        long start = starts[first] + startOf(number);
        if (number <= count / 2) {
            first = slot(-1);
            for (int before = 0; before < number; before++) {
                move(before + 1, before);
            }
        } else {
            for (int after = count; after > number; after--) {
                move(after - 1, after);
            }
        }
        count++;
        chunks[slot(number)] = chunk;
        starts[slot(number)] = start;
        changed(number, chunk.count(), chunk.capacity());
    }

    void remove(int number) {
        changed(number, -get(number).count(), -get(number).capacity());
        int vacated;
        if (number < count / 2) {
            for (int before = number; before > 0; before--) {
                move(before - 1, before);
            }
            vacated = first;
            first = slot(1);
        } else {
            for (int after = number + 1; after < count; after++) {
                move(after, after - 1);
            }
            vacated = slot(count - 1);
        }
        Arrays.fill(chunks, vacated, vacated + 1, null);
        if (--count < chunks.length / 4) {
            resize(chunks.length / 2);
        }
    }

    void checkInvariants() {
        long total = 0;
        for (int number = 0; number < count; number++) {
            Chunk chunk = get(number);
            require(chunk.count() > 0, "no chunk is empty");
            require(startOf(number) + chunk.count() == startOf(number + 1), "a chunk starts where the one before ends");
            require(chunk.count() == 1 || chunk.bytes() <= Chunk.MAX_BYTES, "a big element is alone");
            total += chunk.capacity();
        }
        require(total == capacities, "capacities are accounted for");
    }

    private void move(int from, int to) {
        chunks[slot(to)] = chunks[slot(from)];
        starts[slot(to)] = starts[slot(from)];
    }

    private void resize(int capacity) {
        Chunk[] newChunks = new Chunk[capacity];
        long[] newStarts = new long[capacity];
        for (int number = 0; number < count; number++) {
            newChunks[number] = get(number);
            newStarts[number] = startOf(number);
        }
        chunks = newChunks;
        starts = newStarts;
        first = 0;
    }

    private int slot(int number) {
        return (first + number) & (chunks.length - 1);
    }
}
