package io.mortise.engines.common;

import io.mortise.api.bytes.Bytes;
import java.util.List;
import java.util.function.ToLongFunction;

/** Decides whether a collection fits a compact encoding, and when a block of a stream is full. */
public final class EncodingRules {

    /** The byte limit for {@code list-max-listpack-size -1}. Each step down to -5 doubles it. */
    private static final int SMALLEST_LIST_BYTES = 4096;

    private static final int LIST_DOUBLINGS = 4;

    /** The byte limit of a list whose setting limits the number of elements. */
    private static final int COUNTED_LIST_BYTES = 8192;

    /** The heap engine searches a block from its start and copies it to delete an entry, so a block must stay short. */
    private static final int MAX_STREAM_BLOCK_BYTES = 1 << 20;

    private static final int TRIMMED_BLOCKS = 100;
    private static final int MAX_TRIMMED_ENTRIES = 1_000_000;

    private final ToLongFunction<EncodingLimit> limits;

    /** Each decision asks {@code limits} again, so a changed setting applies to a value when it is next written. */
    public EncodingRules(ToLongFunction<EncodingLimit> limits) {
        this.limits = limits;
    }

    /** Whether a hash is a {@code listpack}, given the length of its longest field or value. */
    public boolean allowsHash(long fields, int longest) {
        return fields <= limit(EncodingLimit.HASH_ENTRIES) && longest <= limit(EncodingLimit.HASH_VALUE);
    }

    /** Whether a set of integers is an {@code intset}. */
    public boolean allowsIntegerSet(long members) {
        return members <= limit(EncodingLimit.INTSET_ENTRIES);
    }

    /** Whether a set is a {@code listpack}, given the length of its longest member. */
    public boolean allowsSet(long members, int longest) {
        return members <= limit(EncodingLimit.SET_ENTRIES) && longest <= limit(EncodingLimit.SET_VALUE);
    }

    /** Whether a sorted set is a {@code listpack}, given the length of its longest member. */
    public boolean allowsSortedSet(long members, int longest) {
        return members <= limit(EncodingLimit.SORTED_SET_ENTRIES) && longest <= limit(EncodingLimit.SORTED_SET_VALUE);
    }

    /** Whether a list is a {@code listpack}, given its {@link ListpackSize}. */
    public boolean allowsList(long elements, long listpackSize) {
        long size = limit(EncodingLimit.LIST_SIZE);
        return size < 0
                ? listpackSize <= listBytes(size)
                : (elements <= Math.max(1, size) && listpackSize <= COUNTED_LIST_BYTES);
    }

    /** Whether a {@code quicklist} that has shrunk becomes a {@code listpack} again, which happens at half the limit. */
    public boolean repacksList(long elements, long listpackSize) {
        long size = limit(EncodingLimit.LIST_SIZE);
        return size < 0
                ? listpackSize <= listBytes(size) / 2
                : (elements <= size / 2 && listpackSize <= COUNTED_LIST_BYTES);
    }

    /**
     * Whether the last block of a stream takes one more entry.
     *
     * @param entriesAdded how many entries the block has ever taken, deleted ones included
     * @param listpackSize the block's {@link ListpackSize} before the new entry
     * @param fields the names and values of the new entry
     */
    public boolean streamBlockAccepts(long entriesAdded, long listpackSize, List<Bytes> fields) {
        long bytes = listpackSize;
        for (Bytes field : fields) {
            bytes += field.length();
        }
        long maxEntries = limit(EncodingLimit.STREAM_BLOCK_ENTRIES);
        long maxBytes = limit(EncodingLimit.STREAM_BLOCK_BYTES);
        return (maxEntries == 0 || entriesAdded < maxEntries)
                && (maxBytes == 0 || bytes < maxBytes)
                && bytes < MAX_STREAM_BLOCK_BYTES;
    }

    /** The most entries that trimming with {@code ~} removes when the command gives no {@code LIMIT}. */
    public long streamTrimLimit() {
        long maxEntries = limit(EncodingLimit.STREAM_BLOCK_ENTRIES);
        long perBlock = maxEntries == 0 ? EncodingLimit.STREAM_BLOCK_ENTRIES.defaultValue() : maxEntries;
        return TRIMMED_BLOCKS * Math.min(perBlock, MAX_TRIMMED_ENTRIES / TRIMMED_BLOCKS);
    }

    private long limit(EncodingLimit limit) {
        return limits.applyAsLong(limit);
    }

    private static int listBytes(long size) {
        return SMALLEST_LIST_BYTES << Math.min(-size - 1, LIST_DOUBLINGS);
    }
}
