package io.mortise.probabilistic;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StringValue;
import java.nio.ByteBuffer;

/**
 * One plain Bloom filter within a {@link StringBloomFilter}'s string. Numbers are big-endian.
 *
 * <pre>
 * | items (8) | capacity (8) | length of the bits, in bytes (4) | probes (4) | bits |
 * </pre>
 */
final class StringSubFilter {

    /** Enough for the smallest error rate that a double holds, in the last layer that a filter may have. */
    private static final int MAX_PROBES = 4096;

    private static final int HEADER = 24;
    private static final double LN_2 = Math.log(2);

    /** The stored bits depend on this function. Changing it requires a new version of the data type. */
    private static final Hasher64 HASH = Hashing.xxh3_64();

    private final StringValue string;
    private final int start;
    private final long capacity;
    private final int length;
    private final int probes;
    private long items;

    /** Reads the layer that begins at the offset. */
    StringSubFilter(StringValue string, int start) {
        ByteBuffer header = StringBloomFilter.header(string, start, HEADER);
        this.string = string;
        this.start = start;
        items = header.getLong();
        capacity = header.getLong();
        length = header.getInt();
        probes = header.getInt();
        if (length < 1
                || length > string.size() - start - HEADER
                || probes < 1
                || probes > MAX_PROBES
                || capacity < 1) {
            throw StringBloomFilter.damaged();
        }
    }

    /** The bytes that a layer takes whose error rate is 2 to the power of minus {@code halvings}. */
    static double size(long capacity, double halvings) {
        return HEADER + Long.BYTES * Math.ceil(capacity * Math.max(1, halvings) / LN_2 / Long.SIZE);
    }

    /** Adds an empty layer to the end of the string. */
    static StringSubFilter append(StringValue string, long capacity, double halvings) {
        int start = (int) string.size();
        int size = (int) size(capacity, halvings);
        ByteBuffer header = ByteBuffer.allocate(HEADER).putLong(0).putLong(capacity);
        header.putInt(size - HEADER).putInt((int) Math.max(1, Math.round(halvings)));
        string.write(start + size - 1, Bytes.wrap(new byte[1]));
        string.write(start, Bytes.wrap(header.array()));
        return new StringSubFilter(string, start);
    }

    static long hash(Bytes item) {
        return HASH.hashBytesToLong(item.array(), item.offset(), item.length());
    }

    boolean contains(long hash) {
        for (int probe = 0; probe < probes; probe++) {
            long bit = bit(hash, probe);
            if ((string.read(offset(bit), 1).at(0) & mask(bit)) == 0) {
                return false;
            }
        }
        return true;
    }

    void add(long hash) {
        for (int probe = 0; probe < probes; probe++) {
            long bit = bit(hash, probe);
            byte old = string.read(offset(bit), 1).at(0);
            if ((old & mask(bit)) == 0) {
                string.write(offset(bit), Bytes.wrap(new byte[] {(byte) (old | mask(bit))}));
            }
        }
        items++;
        string.write(
                start, Bytes.wrap(ByteBuffer.allocate(Long.BYTES).putLong(items).array()));
    }

    long items() {
        return items;
    }

    long capacity() {
        return capacity;
    }

    int end() {
        return start + HEADER + length;
    }

    /**
     * Hashes again for each probe. With a fixed step between probes, a small layer would hit the same few bits too
     * often.
     */
    private long bit(long hash, int probe) {
        return (HASH.hashLongLongToLong(hash, probe) >>> 1) % ((long) length * Byte.SIZE);
    }

    private int offset(long bit) {
        return start + HEADER + (int) (bit / Byte.SIZE);
    }

    private static int mask(long bit) {
        return 1 << (bit % Byte.SIZE);
    }
}
