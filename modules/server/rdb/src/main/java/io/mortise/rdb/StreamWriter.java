package io.mortise.rdb;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes one stream, in the layout that {@link StreamReader} describes. The number of nodes comes first, so it goes over
 * the entries twice, and holds one node at a time.
 */
final class StreamWriter {

    private static final int NODE_ENTRIES = 100;
    private static final int NODE_BYTES = 4096;

    private final RdbOutput output;
    private final RdbEncoding encoding;
    private @Nullable Node node;

    StreamWriter(RdbOutput output, RdbEncoding encoding) {
        this.encoding = encoding;
        this.output = output;
    }

    void write(StreamValue stream) {
        NodeSplitter counting = new NodeSplitter();
        stream.forEach((id, fields) -> counting.startsNode(fields));
        output.number(counting.nodes);
        NodeSplitter splitter = new NodeSplitter();
        stream.forEach((id, fields) -> {
            if (splitter.startsNode(fields)) {
                endNode();
                node = new Node(id, fields);
            }
            requireNonNull(node).add(id, fields);
        });
        endNode();
        output.number(stream.size());
        id(stream.lastId());
        id(stream.firstId());
        id(stream.maxDeletedId());
        output.number(stream.entriesAdded());
        List<ConsumerGroup> groups = stream.groups();
        output.number(groups.size());
        groups.forEach(this::group);
        if (encoding != RdbEncoding.STREAM_3) {
            producers(stream);
        }
    }

    private void producers(StreamValue stream) {
        Idempotency idempotency = Objects.requireNonNullElse(stream.idempotency(), Idempotency.DEFAULT);
        output.number(idempotency.durationSeconds());
        output.number(idempotency.maxSize());
        output.number(stream.producerCount());
        for (long rank = 0; rank < stream.producerCount(); rank++) {
            Bytes producer = stream.producer(rank);
            output.string(producer);
            output.number(stream.messageCount(producer));
            stream.visitMessages(producer, (message, id) -> {
                output.string(message);
                id(id);
                return true;
            });
        }
        output.number(idempotency.added());
        output.number(idempotency.duplicates());
    }

    private void endNode() {
        if (node != null) {
            output.number(StreamReader.ID_BYTES);
            rawId(node.base);
            output.string(node.build());
        }
    }

    private void group(ConsumerGroup group) {
        output.string(group.name());
        id(group.lastDeliveredId());
        output.number(group.entriesRead());
        pending(group, null, entry -> {
            output.littleEndian(entry.isReleased() ? 0 : entry.deliveredAt(), Long.BYTES);
            output.number(entry.deliveries());
        });
        output.number(group.consumerCount());
        for (StreamConsumer consumer : group.consumers()) {
            output.string(consumer.name());
            output.littleEndian(consumer.seenAt(), Long.BYTES);
            output.littleEndian(consumer.activeAt(), Long.BYTES);
            pending(group, consumer.name(), entry -> {});
        }
        if (encoding == RdbEncoding.STREAM_5) {
            output.number(group.releasedCount());
            group.forEachReleased(entry -> rawId(entry.id()));
        }
    }

    private void pending(ConsumerGroup group, @Nullable Bytes consumer, Consumer<PendingEntry> details) {
        output.number(group.pendingCount(consumer));
        group.visitPending(consumer, StreamId.MIN, false, entry -> {
            rawId(entry.id());
            details.accept(entry);
            return true;
        });
    }

    private void id(StreamId id) {
        output.number(id.millis());
        output.number(id.sequence());
    }

    private void rawId(StreamId id) {
        output.bigEndian(id.millis(), Long.BYTES);
        output.bigEndian(id.sequence(), Long.BYTES);
    }

    /** Decides where one node ends and the next starts. */
    private static final class NodeSplitter {

        private long nodes;
        private int entries;
        private long bytes;

        boolean startsNode(List<Bytes> fields) {
            long size = 0;
            for (Bytes field : fields) {
                size += field.length() + 2;
            }
            boolean starts = nodes == 0 || entries == NODE_ENTRIES || bytes + size > NODE_BYTES;
            nodes += starts ? 1 : 0;
            entries = starts ? 1 : entries + 1;
            bytes = starts ? size : bytes + size;
            return starts;
        }
    }

    /** Entries that share a base id, and the field names of the first of them. */
    private static final class Node {

        private final StreamId base;
        private final List<Bytes> names = new ArrayList<>();
        private final ListpackBuilder entries = new ListpackBuilder();
        private int size;

        Node(StreamId base, List<Bytes> fields) {
            this.base = base;
            for (int index = 0; index < fields.size(); index += 2) {
                names.add(fields.get(index).copy());
            }
        }

        void add(StreamId id, List<Bytes> fields) {
            boolean shared = hasSameNames(fields);
            entries.add(shared ? StreamReader.SHARED_FIELDS : 0);
            entries.add(id.millis() - base.millis());
            entries.add(id.sequence() - base.sequence());
            if (!shared) {
                entries.add(fields.size() / 2);
            }
            for (int index = shared ? 1 : 0; index < fields.size(); index += shared ? 2 : 1) {
                entries.add(fields.get(index));
            }
            entries.add(3L + (shared ? names.size() : 1 + fields.size()));
            size++;
        }

        Bytes build() {
            ListpackBuilder header = new ListpackBuilder();
            header.add(size);
            header.add(0);
            header.add(names.size());
            names.forEach(header::add);
            header.add(0);
            return header.buildWith(entries);
        }

        private boolean hasSameNames(List<Bytes> fields) {
            boolean same = fields.size() == 2 * names.size();
            for (int index = 0; same && index < names.size(); index++) {
                same = names.get(index).equals(fields.get(2 * index));
            }
            return same;
        }
    }
}
