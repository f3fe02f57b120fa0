package io.mortise.engines.heap.stream;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.heap.large.CopyOnWriteTree;
import io.mortise.engines.heap.large.Generations;
import io.mortise.engines.heap.large.InvariantChecks;
import io.mortise.engines.heap.large.LargeValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A stream as a {@link CopyOnWriteTree} of {@link StreamBlock}s, none of them empty. Adding and trimming change the tree only
 * once for each block. A frozen view is another instance with the same trees, so it costs one object for each group.
 */
public final class HeapStream implements StreamValue, LargeValue {
    /** This object with an empty tree. */
    private static final int OVERHEAD = 200;

    private final EncodingRules encodingRules;
    private final Generations generations;
    private final CopyOnWriteTree<StreamId, StreamBlock> blocks;
    private @Nullable Map<Bytes, HeapGroup> groups;
    private @Nullable HeapProducers producers;
    private StreamId lastId = StreamId.MIN;
    private StreamId maxDeletedId = StreamId.MIN;
    private long entriesAdded;
    private long size;
    private long bytesUsed = OVERHEAD;

    public HeapStream(EncodingRules encodingRules) {
        this.encodingRules = encodingRules;
        this.generations = new Generations();
        this.blocks = new CopyOnWriteTree<>(generations);
    }

    private HeapStream(HeapStream original) {
        encodingRules = original.encodingRules;
        generations = original.generations;
        blocks = original.blocks.fork();
        lastId = original.lastId;
        maxDeletedId = original.maxDeletedId;
        entriesAdded = original.entriesAdded;
        size = original.size;
        producers = original.producers == null ? null : new HeapProducers(original.producers);
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public StreamId firstId() {
        return size == 0 ? StreamId.MIN : blocks.first().firstId();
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
    }

    @Override
    public void add(StreamId id, List<Bytes> fields) {
        StreamBlock tail = size == 0 ? null : blocks.last();
        if (tail != null && tail.accepts(fields, encodingRules)) {
            edit(tail, block -> block.add(id, fields));
        } else {
            StreamBlock fresh = new StreamBlock(id, fields, tail, generations.current());
            fresh.add(id, fields);
            if (tail != null) {
                edit(tail, StreamBlock::seal);
            }
            blocks.put(id, fresh);
            count(fresh, 1);
        }
        lastId = id;
        entriesAdded = Numbers.countUp(entriesAdded);
    }

    @Override
    public boolean remove(StreamId id) {
        long before = size;
        StreamBlock holder = blocks.floor(id);
        if (holder != null) {
            edit(holder, block -> block.remove(id));
        }
        if (size < before && id.isAfter(maxDeletedId)) {
            maxDeletedId = id;
        }
        return size < before;
    }

    @Override
    public long trim(long maxSize, StreamId minId) {
        long before = size;
        trimBlocks(maxSize, minId, Long.MAX_VALUE);
        while (size > maxSize || (size > 0 && firstId().isBefore(minId))) {
            long excess = size - maxSize;
            edit(blocks.first(), block -> block.trim(excess, minId));
        }
        return before - size;
    }

    @Override
    public long trimBlocks(long maxSize, StreamId minId, long limit) {
        long allowed = limit == DEFAULT_TRIM_LIMIT ? encodingRules.streamTrimLimit() : limit;
        long before = size;
        while (size > 0) {
            StreamBlock head = blocks.first();
            long left = size - head.size();
            if (before - left > allowed || (left < maxSize && !head.lastAdded().isBefore(minId))) {
                break;
            }
            blocks.remove(head.base);
            count(head, -1);
        }
        return before - size;
    }

    @Override
    public long blockCount() {
        return blocks.size();
    }

    @Override
    public long visit(
            StreamId low, StreamId high, boolean descending, long limit, BiConsumer<StreamId, List<Bytes>> visitor) {
        if (limit == 0 || low.isAfter(high) || low.isAfter(lastId)) {
            return 0;
        }
        RangeVisit range = new RangeVisit(low, high, limit, visitor);
        if (descending) {
            blocks.visit(high, true, block -> block.visitDown(range));
        } else {
            StreamBlock first = blocks.floor(low);
            blocks.visit(first == null ? low : first.base, false, block -> block.visitUp(range));
        }
        return range.visited();
    }

    @Override
    public @Nullable ConsumerGroup group(Bytes name) {
        return groups == null ? null : groups.get(name);
    }

    @Override
    public List<ConsumerGroup> groups() {
        return groups == null ? List.of() : List.copyOf(groups.values());
    }

    @Override
    public ConsumerGroup createGroup(Bytes name, StreamId lastDeliveredId, long entriesRead) {
        HeapGroup group = new HeapGroup(name.copy(), generations, bytes -> bytesUsed += bytes);
        group.setPosition(lastDeliveredId, entriesRead);
        registerGroup(group);
        return group;
    }

    @Override
    public boolean removeGroup(Bytes name) {
        HeapGroup removed = groups == null ? null : groups.remove(name);
        if (removed != null) {
            bytesUsed -= removed.bytesUsed();
        }
        return removed != null;
    }

    @Override
    public @Nullable Idempotency idempotency() {
        return producers == null ? null : producers.idempotency;
    }

    @Override
    public void setIdempotency(Idempotency idempotency) {
        if (producers == null) {
            producers = new HeapProducers(generations);
        }
        producers.idempotency = idempotency;
    }

    @Override
    public long producerCount() {
        return producers == null ? 0 : producers.count();
    }

    @Override
    public Bytes producer(long rank) {
        return requireNonNull(producers).name(rank);
    }

    @Override
    public long messageCount(Bytes producer) {
        return messages(producer).size();
    }

    @Override
    public @Nullable StreamId entryOf(Bytes producer, Bytes message) {
        return messages(producer).get(message);
    }

    @Override
    public void visitMessages(Bytes producer, BiPredicate<Bytes, StreamId> visitor) {
        for (Map.Entry<Bytes, StreamId> message : messages(producer).entrySet()) {
            if (!visitor.test(message.getKey(), message.getValue())) {
                return;
            }
        }
    }

    @Override
    public void rememberMessage(Bytes producer, Bytes message, StreamId id) {
        requireNonNull(producers).remember(producer, message, id);
    }

    @Override
    public void forgetMessages(Bytes producer, long count) {
        requireNonNull(producers).forget(producer, count);
    }

    @Override
    public FrozenValue freeze() {
        HeapStream snapshot = new HeapStream(this);
        if (groups != null) {
            groups.values().forEach(group -> snapshot.registerGroup(new HeapGroup(group)));
        }
        return generations.freeze(snapshot);
    }

    @Override
    public long bytesUsed() {
        return producers == null ? bytesUsed : bytesUsed + producers.bytesUsed();
    }

    @Override
    public void checkInvariants() {
        List<StreamBlock> all = new ArrayList<>();
        blocks.visit(StreamId.MIN, false, all::add);
        InvariantChecks.require(all.size() == blocks.size(), "the tree counts its blocks");
        InvariantChecks.require(all.stream().allMatch(block -> block.size() > 0), "no block is empty");
        InvariantChecks.require(
                all.stream().mapToLong(StreamBlock::size).sum() == size, "the stream counts its entries");
        long bytes = OVERHEAD + all.stream().mapToLong(StreamBlock::bytesUsed).sum();
        if (groups != null) {
            groups.values().forEach(HeapGroup::checkInvariants);
            bytes += groups.values().stream().mapToLong(HeapGroup::bytesUsed).sum();
        }
        InvariantChecks.require(bytes == bytesUsed, "the stream counts its bytes");
    }

    private Map<Bytes, StreamId> messages(Bytes producer) {
        return producers == null ? Map.of() : producers.messages(producer);
    }

    private void registerGroup(HeapGroup group) {
        if (groups == null) {
            groups = new TreeMap<>();
        }
        groups.put(group.name(), group);
        bytesUsed += group.bytesUsed();
    }

    /** Changes a block, or its copy if a view can see it, and keeps the totals. */
    private void edit(StreamBlock original, Consumer<StreamBlock> change) {
        StreamBlock block = original;
        if (generations.isShared(block.generation)) {
            block = new StreamBlock(original, generations.current());
            blocks.put(block.base, block);
        }
        long oldSize = block.size();
        long oldBytes = block.bytesUsed();
        change.accept(block);
        size += block.size() - oldSize;
        bytesUsed += block.bytesUsed() - oldBytes;
        if (block.size() == 0) {
            blocks.remove(block.base);
            count(block, -1);
        }
    }

    private void count(StreamBlock block, long sign) {
        size += sign * block.size();
        bytesUsed += sign * block.bytesUsed();
    }
}
