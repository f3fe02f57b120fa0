package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.common.Encodings;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A stream: a tree from each id to its fields, the {@link StreamBlocks}, and the four trees that all its {@link
 * PagedGroup}s share. One of those also holds the {@link PagedProducers}.
 *
 * <pre>
 * header:  | last id: 16 | highest deleted id: 16 | entries added: 8 | last number given to a group or consumer: 8 |
 * fields:  | length | bytes | length | bytes | ...     where a length is one byte, or 255 and four more
 * </pre>
 */
final class PagedStream extends PagedValue implements StreamValue {

    private static final int HEADER_LENGTH = 6 * Long.BYTES;
    private static final int LONG_FIELD = 255;

    private final EncodingRules rules;
    private final BTree entries;
    private final StreamBlocks blocks;
    private final PagedGroup.Trees shared;
    private StreamId lastId;
    private StreamId maxDeletedId;
    private long entriesAdded;
    private long lastNumber;

    PagedStream(PageSpace space, ByteBuffer source, Hasher hasher, EncodingRules rules) {
        super(space);
        this.rules = rules;
        lastId = new StreamId(source.getLong(), source.getLong());
        maxDeletedId = new StreamId(source.getLong(), source.getLong());
        entriesAdded = source.getLong();
        lastNumber = source.getLong();
        List<BTree> trees = readTrees(source, 6);
        entries = trees.get(0);
        blocks = new StreamBlocks(trees.get(1), entries, hasher, rules);
        shared = new PagedGroup.Trees(trees.get(2), trees.get(3), trees.get(4), trees.get(5), () -> ++lastNumber);
    }

    @Override
    public long size() {
        return entries.size();
    }

    @Override
    public StreamId firstId() {
        return isEmpty() ? StreamId.MIN : BigEndian.streamId(entries.key(0), 0);
    }

    @Override
    public StreamId lastId() {
        return lastId;
    }

    @Override
    public StreamId maxDeletedId() {
        return maxDeletedId;
    }

    @Override
    public long entriesAdded() {
        return entriesAdded;
    }

    @Override
    public void setHistory(StreamId lastId, long entriesAdded, StreamId maxDeletedId) {
        this.lastId = lastId;
        this.entriesAdded = entriesAdded;
        this.maxDeletedId = maxDeletedId;
        space.changed();
    }

    @Override
    public void add(StreamId id, List<Bytes> fields) {
        Bytes packed = pack(fields);
        space.pages.checkWritable();
        entries.insert(size(), BigEndian.pack(id), packed);
        blocks.added(id, fields);
        setHistory(id, Numbers.countUp(entriesAdded), maxDeletedId);
    }

    @Override
    public boolean remove(StreamId id) {
        if (!entries.remove(BigEndian.pack(id))) {
            return false;
        }
        blocks.removed(id);
        setHistory(lastId, entriesAdded, id.isAfter(maxDeletedId) ? id : maxDeletedId);
        return true;
    }

    @Override
    public long trim(long maxSize, StreamId minId) {
        return removeOldest(Math.max(size() - maxSize, entries.countBelow(BigEndian.pack(minId))));
    }

    @Override
    public long trimBlocks(long maxSize, StreamId minId, long limit) {
        long allowed = limit == DEFAULT_TRIM_LIMIT ? rules.streamTrimLimit() : limit;
        long count = 0;
        for (long block = 0; block < blocks.count(); block++) {
            long end = blocks.entriesBefore(block + 1);
            if (end > allowed
                    || (size() - end < maxSize && !blocks.lastAdded(block).isBefore(minId))) {
                break;
            }
            count = end;
        }
        return removeOldest(count);
    }

    @Override
    public long blockCount() {
        return blocks.count();
    }

    @Override
    public long visit(
            StreamId low, StreamId high, boolean descending, long limit, BiConsumer<StreamId, List<Bytes>> visitor) {
        long rank = descending ? entries.countUpTo(BigEndian.pack(high)) - 1 : entries.countBelow(BigEndian.pack(low));
        long visited = 0;
        for (; visited < limit && rank >= 0 && rank < size(); rank += descending ? -1 : 1) {
            StreamId id = BigEndian.streamId(entries.key(rank), 0);
            if (id.isBefore(low) || id.isAfter(high)) {
                break;
            }
            visitor.accept(id, unpack(entries.value(rank)));
            visited++;
        }
        return visited;
    }

    @Override
    public @Nullable ConsumerGroup group(Bytes name) {
        long rank = shared.groups().find(name);
        return rank >= 0 ? new PagedGroup(shared, rank) : null;
    }

    @Override
    public List<ConsumerGroup> groups() {
        List<ConsumerGroup> all = new ArrayList<>();
        for (long rank = 0; rank < shared.groups().size(); rank++) {
            all.add(new PagedGroup(shared, rank));
        }
        return all;
    }

    @Override
    public ConsumerGroup createGroup(Bytes name, StreamId lastDeliveredId, long entriesRead) {
        return PagedGroup.create(shared, name, lastDeliveredId, entriesRead);
    }

    @Override
    public boolean removeGroup(Bytes name) {
        long rank = shared.groups().find(name);
        if (rank >= 0) {
            new PagedGroup(shared, rank).destroy();
        }
        return rank >= 0;
    }

    @Override
    public @Nullable Idempotency idempotency() {
        return producers().idempotency();
    }

    @Override
    public void setIdempotency(Idempotency idempotency) {
        producers().setIdempotency(idempotency);
    }

    @Override
    public long producerCount() {
        return producers().count();
    }

    @Override
    public Bytes producer(long rank) {
        return producers().name(rank);
    }

    @Override
    public long messageCount(Bytes producer) {
        return producers().messageCount(producer);
    }

    @Override
    public @Nullable StreamId entryOf(Bytes producer, Bytes message) {
        return producers().entryOf(producer, message);
    }

    @Override
    public void visitMessages(Bytes producer, BiPredicate<Bytes, StreamId> visitor) {
        producers().visit(producer, visitor);
    }

    @Override
    public void rememberMessage(Bytes producer, Bytes message, StreamId id) {
        producers().remember(producer, message, id);
    }

    @Override
    public void forgetMessages(Bytes producer, long count) {
        producers().forget(producer, count);
    }

    @Override
    String encoding() {
        return Encodings.STREAM;
    }

    @Override
    int headerLength() {
        return HEADER_LENGTH;
    }

    @Override
    void writeHeader(ByteBuffer target) {
        BigEndian.put(target, BigEndian.pack(lastId));
        BigEndian.put(target, BigEndian.pack(maxDeletedId))
                .putLong(entriesAdded)
                .putLong(lastNumber);
    }

    private PagedProducers producers() {
        return new PagedProducers(shared.consumers(), shared.numbers());
    }

    private long removeOldest(long count) {
        if (count > 0) {
            entries.remove(0, count);
            blocks.trimmed();
        }
        return count;
    }

    private static Bytes pack(List<Bytes> fields) {
        int length = 0;
        for (Bytes field : fields) {
            length = Math.addExact(length, field.length() + (field.length() < LONG_FIELD ? 1 : 1 + Integer.BYTES));
        }
        ByteBuffer packed = ByteBuffer.allocate(length);
        for (Bytes field : fields) {
            packed.put((byte) Math.min(field.length(), LONG_FIELD));
            if (field.length() >= LONG_FIELD) {
                packed.putInt(field.length());
            }
            BigEndian.put(packed, field);
        }
        return Bytes.wrap(packed.array());
    }

    private static List<Bytes> unpack(Bytes packed) {
        List<Bytes> fields = new ArrayList<>();
        ByteBuffer source = BigEndian.buffer(packed);
        while (source.hasRemaining()) {
            int length = Byte.toUnsignedInt(source.get());
            fields.add(BigEndian.take(source, length < LONG_FIELD ? length : source.getInt()));
        }
        return fields;
    }
}
