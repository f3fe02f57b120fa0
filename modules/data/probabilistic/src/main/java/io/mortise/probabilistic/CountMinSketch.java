package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedMapValue;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A count-min sketch, after Cormode and Muthukrishnan. An item has one counter in each row, and its count is the smallest of
 * them. A counter is an unsigned number of 32 bits, and stays at {@link #MAX_COUNT}.
 *
 * <pre>
 * header   | width: 4 | depth: 4 | total: 8 |
 * array 0  | counter: 4 | counter: 4 | ...      row after row
 * </pre>
 */
final class CountMinSketch {

    static final long MAX_COUNT = 0xffff_ffffL;
    static final Bytes COUNTERS = Fields.array(0);

    private static final int TOTAL_OFFSET = 8;

    private final SortedMapValue map;
    private final int width;
    private final int depth;

    /** Opens an existing sketch. */
    CountMinSketch(SortedMapValue map) {
        Bytes header = Fields.header(map);
        this.map = map;
        width = LittleEndian.int32(header, 0);
        depth = LittleEndian.int32(header, 4);
    }

    static double counterBytes(long width, long depth) {
        return (double) width * (double) depth * Integer.BYTES;
    }

    static void putHeader(SortedMapValue map, int width, int depth, long total) {
        map.put(
                Fields.HEADER,
                LittleEndian.bytes(
                        LittleEndian.allocate(16).putInt(width).putInt(depth).putLong(total)));
    }

    int width() {
        return width;
    }

    int depth() {
        return depth;
    }

    /** The sum of all increments. */
    long total() {
        return LittleEndian.int64(Fields.header(map), TOTAL_OFFSET);
    }

    long count(Bytes item) {
        long count = MAX_COUNT;
        for (int row = 0; row < depth; row++) {
            count = Math.min(count, counterAt(offsetOf(item, row)));
        }
        return count;
    }

    /** Returns the item's new count. */
    long increment(Bytes item, long amount) {
        long count = MAX_COUNT;
        for (int row = 0; row < depth; row++) {
            int offset = offsetOf(item, row);
            long raised = Math.min(MAX_COUNT, counterAt(offset) + Math.min(amount, MAX_COUNT));
            map.write(COUNTERS, offset, LittleEndian.ofInt((int) raised));
            count = Math.min(count, raised);
        }
        setTotal(total() + amount);
        return count;
    }

    /**
     * Replaces the counts by the weighted sum of sketches of the same shape, which may include this one.
     *
     * @throws ArithmeticException with nothing changed, if a sum is negative or too large
     */
    void setToSum(List<CountMinSketch> sources, long[] weights) {
        long total = 0;
        for (int index = 0; index < weights.length; index++) {
            total = Math.addExact(total, Math.multiplyExact(sources.get(index).total(), weights[index]));
        }
        if (total < 0) {
            throw new ArithmeticException();
        }
        int length = map.length(COUNTERS);
        // The first pass only looks for an overflow, so that no copy of the sketch is needed.
        for (boolean write : new boolean[] {false, true}) {
            for (int start = 0, part; start < length; start += part) {
                part = Math.min(Fields.BLOCK_BYTES, length - start);
                Bytes sums = sum(sources, weights, start, part);
                if (write) {
                    map.write(COUNTERS, start, sums);
                }
            }
        }
        setTotal(total);
    }

    private static Bytes sum(List<CountMinSketch> sources, long[] weights, int start, int length) {
        long[] sums = new long[length / Integer.BYTES];
        for (int source = 0; source < weights.length; source++) {
            Bytes counters = sources.get(source).map.read(COUNTERS, start, length);
            for (int index = 0; index < sums.length; index++) {
                long counter = LittleEndian.unsigned32(counters, index * Integer.BYTES);
                sums[index] = Math.addExact(sums[index], Math.multiplyExact(counter, weights[source]));
            }
        }
        ByteBuffer packed = LittleEndian.allocate(length);
        for (long sum : sums) {
            if (sum < 0 || sum > MAX_COUNT) {
                throw new ArithmeticException();
            }
            packed.putInt((int) sum);
        }
        return LittleEndian.bytes(packed);
    }

    private int offsetOf(Bytes item, int row) {
        return Murmur2.cell(item, row, width) * Integer.BYTES;
    }

    private long counterAt(int offset) {
        return LittleEndian.unsigned32(map.read(COUNTERS, offset, Integer.BYTES), 0);
    }

    private void setTotal(long total) {
        map.write(Fields.HEADER, TOTAL_OFFSET, LittleEndian.ofLong(total));
    }
}
