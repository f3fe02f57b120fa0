package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.StreamId;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.common.ListpackSize;
import java.util.List;

/**
 * Where a stream's blocks would end in Redis. They have nothing to do with pages, and serve
 * only to make trimming with {@code ~} remove the same entries. Each has at least one entry that is still there.
 *
 * <pre>
 * key:    | id of the first entry added |
 * value:  | id of the last entry added | entries added | listpack size | hash of the first entry's field names |
 * </pre>
 */
final class StreamBlocks {

    private final BTree blocks;
    private final BTree entries;
    private final Hasher hasher;
    private final EncodingRules rules;

    private record Block(StreamId last, long added, long bytes, long names) {
        Bytes pack() {
            return BigEndian.pack(last.millis(), last.sequence(), added, bytes, names);
        }
    }

    StreamBlocks(BTree blocks, BTree entries, Hasher hasher, EncodingRules rules) {
        this.blocks = blocks;
        this.entries = entries;
        this.hasher = hasher;
        this.rules = rules;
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

        for (int index = 0; index < fields.size(); index += 2) {
            names = 31 * names + hasher.hash(fields.get(index));
        }
        Block tail = count() == 0 ? null : block(count() - 1);
        if (tail == null || !rules.streamBlockAccepts(tail.added, tail.bytes, fields)) {
            tail = new Block(id, 0, ListpackSize.ofEmptyStreamBlock(fields), names);
            blocks.insert(count(), BigEndian.pack(id), Bytes.EMPTY);
        }
        StreamId base = BigEndian.streamId(blocks.key(count() - 1), 0);
        long bytes = ListpackSize.ofStreamEntry(base, id, fields, names != tail.names);
        blocks.setValue(count() - 1, new Block(id, tail.added + 1, tail.bytes + bytes, tail.names).pack());
    }

    /** Drops the block of a removed entry, if that was its last. */
    void removed(StreamId id) {
        long rank = blocks.countUpTo(BigEndian.pack(id)) - 1;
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
                BigEndian.streamId(value, 0),
                BigEndian.number(value, 2),
                BigEndian.number(value, 3),
                BigEndian.number(value, 4));
    }
}
