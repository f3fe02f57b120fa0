package io.mortise.engines.heap.packed;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import java.util.List;

/** The settings that say how long a value stays packed. A change applies to each value when it is next written. */
public final class Thresholds {

    /** A longer string is a large value, which a snapshot shares instead of copying. */
    public static final int MAX_PACKED_STRING = 64 * 1024;

    private static final Format<Long> COUNT = Format.integer(0, Long.MAX_VALUE);
    private static final Format<Long> BYTES = Format.memory(0, Long.MAX_VALUE);

    /** The byte limits that {@code list-max-listpack-size} selects start here at -1, and double down to -5. */
    private static final int SMALLEST_LIST_BYTES = 4096;

    private static final int LIST_DOUBLINGS = 4;

    /** The byte limit of a list that is limited by its count. */
    private static final int COUNTED_LIST_BYTES = 8192;

    /** A block is searched from its start, and copied when an entry is deleted, so it must stay short. */
    private static final int MAX_STREAM_BLOCK_BYTES = 1 << 20;

    private final Setting<Long> hashEntries = Setting.of("hash-max-listpack-entries", COUNT, "512")
            .summary("The most fields that a packed hash has.")
            .alias("hash-max-ziplist-entries");
    private final Setting<Long> hashValue = Setting.of("hash-max-listpack-value", BYTES, "64")
            .summary("The longest field or value of a packed hash, in bytes.")
            .alias("hash-max-ziplist-value");
    private final Setting<Long> integerSetEntries = Setting.of("set-max-intset-entries", COUNT, "512")
            .summary("The most members that a packed set of integers has.");
    private final Setting<Long> setEntries = Setting.of("set-max-listpack-entries", COUNT, "128")
            .summary("The most members that any other packed set has.");
    private final Setting<Long> setValue =
            Setting.of("set-max-listpack-value", COUNT, "64").summary("The longest member of a packed set, in bytes.");
    private final Setting<Long> sortedSetEntries = Setting.of("zset-max-listpack-entries", COUNT, "128")
            .summary("The most members that a packed sorted set has.")
            .alias("zset-max-ziplist-entries");
    private final Setting<Long> sortedSetValue = Setting.of("zset-max-listpack-value", BYTES, "64")
            .summary("The longest member of a packed sorted set, in bytes.")
            .alias("zset-max-ziplist-value");
    private final Setting<Long> listSize = Setting.of(
                    "list-max-listpack-size", Format.integer(Integer.MIN_VALUE, Integer.MAX_VALUE), "-2")
            .summary(
                    "The most elements that a packed list has, or from -1 to -5 its most bytes: 4, 8, 16, 32 or 64 KB.")
            .alias("list-max-ziplist-size");
    private final Setting<Long> streamEntries = Setting.of("stream-node-max-entries", COUNT, "100")
            .summary("The most entries in one block of a stream, or 0 for no limit.");
    private final Setting<Long> streamBytes = Setting.of("stream-node-max-bytes", BYTES, "4096")
            .summary("The size at which a block of a stream is full, in bytes; 0 or anything above 1 MB means 1 MB.");

    public List<Setting<?>> settings() {
        return List.of(
                hashEntries,
                hashValue,
                integerSetEntries,
                setEntries,
                setValue,
                sortedSetEntries,
                sortedSetValue,
                listSize,
                streamEntries,
                streamBytes);
    }

    /** Whether one block of a stream takes that many entries and that {@link Weight}. */
    public boolean allowsStreamBlock(long entries, long weight) {
        long maxEntries = streamEntries.get();
        long maxBytes = streamBytes.get();
        return (maxEntries == 0 || entries <= maxEntries)
                && (maxBytes == 0 || weight < maxBytes)
                && weight < MAX_STREAM_BLOCK_BYTES;
    }

    /** The most entries that trimming by blocks removes by default: a hundred blocks' worth, up to a million. */
    public long streamTrimLimit() {
        long maxEntries = streamEntries.get();
        return 100 * (maxEntries == 0 ? 100 : Math.min(maxEntries, 10_000));
    }

    boolean allowsHash(long fields, int longest) {
        return fields <= hashEntries.get() && longest <= hashValue.get();
    }

    boolean allowsIntegerSet(long members) {
        return members <= integerSetEntries.get();
    }

    boolean allowsSet(long members, int longest) {
        return members <= setEntries.get() && longest <= setValue.get();
    }

    boolean allowsSortedSet(long members, int longest) {
        return members <= sortedSetEntries.get() && longest <= sortedSetValue.get();
    }

    /** Whether a list of that many elements and that {@link Weight} stays packed. */
    boolean allowsList(long elements, long weight) {
        long size = listSize.get();
        return size < 0 ? weight <= listBytes(size) : (elements <= Math.max(1, size) && weight <= COUNTED_LIST_BYTES);
    }

    /** Whether a large list that has shrunk is packed again, which is at half the limit. */
    boolean repacksList(long elements, long weight) {
        long size = listSize.get();
        return size < 0 ? weight <= listBytes(size) / 2 : (elements <= size / 2 && weight <= COUNTED_LIST_BYTES);
    }

    private static int listBytes(long size) {
        return SMALLEST_LIST_BYTES << Math.min(-size - 1, LIST_DOUBLINGS);
    }
}
