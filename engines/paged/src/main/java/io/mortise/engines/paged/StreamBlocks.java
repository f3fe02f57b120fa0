package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StreamId;
import java.util.List;

/**
 * Where a stream's blocks would end in Redis. They have nothing to do with pages, and serve
 * only to make trimming with {@code ~} remove the same entries. Each has at least one entry that is still there.
 *
 * <pre>
 * key:    | id of its first entry ever |
 * value:  | id of its last entry ever | entries ever | size of its listpack | hash of its first entry's field names |
 * </pre>
 */
final class StreamBlocks {

    private static final int BLOCK_OVERHEAD = 15;
    private static final int ENTRY_OVERHEAD = 4;

    private final Tree blocks;
    private final Tree entries;
    private final Pages pages;

    private record Block(StreamId last, long added, long bytes, long names) {
        Bytes pack() {
            return Packing.pack(last.millis(), last.sequence(), added, bytes, names);
        }
    }

    StreamBlocks(Tree blocks, Tree entries, Pages pages) {
        this.blocks = blocks;
        this.entries = entries;
        this.pages = pages;
    }

    long count() {
        return blocks.size();
    }

    StreamId lastAdded(long rank) {
        return block(rank).last;
    }

    /** How many entries lie in the blocks before that one. */
    long entriesBefore(long rank) {
        return rank == count() ? entries.size() : entries.countBelow(blocks.key(rank));
    }

    /** Counts a new entry into the last block, or into a new one. */
    void added(StreamId id, List<Bytes> fields) {
        long names = 0;
        long nameBytes = 0;
        long valueBytes = 0;
        long length = 0;
        for (int index = 0; index < fields.size(); index += 2) {
            names = 31 * names + pages.hasher.hash(fields.get(index));
            nameBytes += ListpackSize.of(fields.get(index));
            valueBytes += ListpackSize.of(fields.get(index + 1));
            length += (long) fields.get(index).length() + fields.get(index + 1).length();
        }
        Block tail = count() == 0 ? null : block(count() - 1);
        if (tail == null || !pages.blockLimits.allows(tail.added + 1, tail.bytes + length)) {
            tail = new Block(id, 0, BLOCK_OVERHEAD + nameBytes, names);
            blocks.insert(count(), PagedStream.keyOf(id), Bytes.EMPTY);
        }
        StreamId base = Packing.streamId(blocks.key(count() - 1), 0);
        long bytes = ENTRY_OVERHEAD
                + valueBytes
                + ListpackSize.of(id.millis() - base.millis())
                + ListpackSize.of(id.sequence() - base.sequence())
                + (names == tail.names ? 0 : nameBytes + ListpackSize.of(fields.size() / 2));
        blocks.setValue(count() - 1, new Block(id, tail.added + 1, tail.bytes + bytes, tail.names).pack());
    }

    /** Drops the block of a removed entry, if that was its last. */
    void removed(StreamId id) {
        long rank = blocks.countUpTo(PagedStream.keyOf(id)) - 1;
        if (entriesBefore(rank) == entriesBefore(rank + 1)) {
            blocks.remove(rank, rank + 1);
        }
    }

    /** Drops the blocks that lie before the oldest entry. */
    void trimmed() {
        blocks.remove(0, entries.isEmpty() ? count() : blocks.countUpTo(entries.key(0)) - 1);
    }

    private Block block(long rank) {
        Bytes value = blocks.value(rank);
        return new Block(
                Packing.streamId(value, 0),
                Packing.number(value, 2),
                Packing.number(value, 3),
                Packing.number(value, 4));
    }
}
