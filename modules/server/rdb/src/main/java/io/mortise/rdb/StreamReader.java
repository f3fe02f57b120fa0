package io.mortise.rdb;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.StreamId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one stream: its nodes, then its history, its groups and its producers. A node is a base id and a listpack:
 *
 * <pre>
 * live deleted count field... 0                            the counts of entries, and field names for them to share
 * flags millis sequence value... elements                  an entry with those fields; its id is relative to the base
 * flags millis sequence count (field value)... elements    an entry with fields of its own
 * </pre>
 */
final class StreamReader {

    static final int DELETED = 1;
    static final int SHARED_FIELDS = 2;
    static final int ID_BYTES = 2 * Long.BYTES;

    private static final long UNREAD = -1;

    private final RdbInput input;
    private final RdbEncoding encoding;
    private StreamId oldest = StreamId.MIN;
    private StreamId newest = StreamId.MIN;
    private long size;
    private long added;
    private StreamId lastId = StreamId.MIN;
    private long groupsLeft = UNREAD;
    private @Nullable GroupReader group;
    private @Nullable ProducersReader producers;

    StreamReader(RdbInput input, RdbEncoding encoding) {
        this.input = input;
        this.encoding = encoding;
    }

    void node(ValueSink sink) throws IOException {
        RdbInput key = input.nested();
        input.check(key.unread().length() == ID_BYTES, "A stream node has no id");
        StreamId base = rawId(key);
        PackedReader node = new Listpack(input.nested());
        long expectedSize = size + node.nextInteger();
        node.nextInteger();
        List<Bytes> shared = take(node, node.nextInteger());
        input.check(node.nextInteger() == 0, "A stream node has a damaged header");
        while (node.hasNext()) {
            entry(node, base, shared, sink);
        }
        input.check(size == expectedSize, "A stream node does not match its header");
    }

    /** Reads what follows the last node, to about that offset, and tells whether it has come to the end. */
    boolean finish(ValueSink sink, long offset) throws IOException {
        if (groupsLeft == UNREAD) {
            history(sink);
            groupsLeft = input.length();
        }
        while (groupsLeft > 0) {
            if (input.offset() >= offset) {
                return false;
            }
            if (group == null) {
                group = beginGroup(sink);
            } else if (!group.advance(sink)) {
                endGroup(sink);
            }
        }
        return !has(RdbEncoding.STREAM_4) || finishProducers(sink, offset);
    }

    private void entry(PackedReader node, StreamId base, List<Bytes> shared, ValueSink sink) throws IOException {
        long flags = node.nextInteger();
        StreamId id = new StreamId(base.millis() + node.nextInteger(), base.sequence() + node.nextInteger());
        List<Bytes> fields =
                (flags & SHARED_FIELDS) != 0 ? withValues(node, shared) : take(node, 2 * node.nextInteger());
        node.nextInteger();
        if ((flags & DELETED) == 0) {
            input.check(id.isAfter(newest), "A stream's ids are out of order");
            input.check(!fields.isEmpty(), "A stream entry has no fields");
            sink.entry(id, fields);
            oldest = size == 0 ? id : oldest;
            newest = id;
            size++;
        }
    }

    private static List<Bytes> take(PackedReader node, long count) throws IOException {
        List<Bytes> elements = new ArrayList<>();
        for (long taken = 0; taken != count; taken++) {
            elements.add(node.next());
        }
        return elements;
    }

    private static List<Bytes> withValues(PackedReader node, List<Bytes> names) throws IOException {
        List<Bytes> fields = new ArrayList<>(2 * names.size());
        for (Bytes name : names) {
            fields.add(name);
            fields.add(node.next());
        }
        return fields;
    }

    private void history(ValueSink sink) throws IOException {
        // Early versions of Redis miscounted when they trimmed, so the entries overrule the stored counts.
        long entriesAdded = input.length();
        lastId = id();
        StreamId maxDeletedId = StreamId.MIN;
        if (has(RdbEncoding.STREAM_2)) {
            id(); // The first ID, which is already known from the entries.
            maxDeletedId = id();
            entriesAdded = input.count();
        }
        input.check(
                !newest.isAfter(lastId) && !maxDeletedId.isAfter(lastId),
                "A stream's history does not match its entries");
        added = Math.max(entriesAdded, size);
        sink.history(lastId, added, maxDeletedId);
    }

    /**
     * Before Redis 7 a group kept no count of what it had read. The count can be derived if the group is at either end
     * of the stream.
     */
    private long entriesUpTo(StreamId id) {
        if (size == 0 || id.equals(lastId)) {
            return added;
        }
        if (id.isAfter(oldest)) {
            return ConsumerGroup.UNKNOWN;
        }
        return added - size + (id.equals(oldest) ? 1 : 0);
    }

    private GroupReader beginGroup(ValueSink sink) throws IOException {
        Bytes name = input.string();
        StreamId lastDeliveredId = id();
        long stored = has(RdbEncoding.STREAM_2) ? input.number() : entriesUpTo(lastDeliveredId);
        long entriesRead = stored < ConsumerGroup.UNKNOWN ? Long.MAX_VALUE : stored; // See Input.count.
        input.check(sink.group(name, lastDeliveredId, entriesRead), "A consumer group appears twice");
        return new GroupReader(input, has(RdbEncoding.STREAM_3), has(RdbEncoding.STREAM_5));
    }

    private void endGroup(ValueSink sink) throws IOException {

        input.check(requireNonNull(group).isAllClaimed(), "A pending entry has no consumer");
        sink.endGroup();
        group = null;
        groupsLeft--;
    }

    private boolean finishProducers(ValueSink sink, long offset) throws IOException {
        if (producers == null) {
            producers = new ProducersReader(input, sink);
        }
        while (producers.advance(sink)) {
            if (input.offset() >= offset) {
                return false;
            }
        }
        return true;
    }

    private boolean has(RdbEncoding revision) {
        return encoding.code >= revision.code;
    }

    private StreamId id() throws IOException {
        return new StreamId(input.number(), input.number());
    }

    static StreamId rawId(RdbInput source) throws IOException {
        return new StreamId(source.bigEndian(Long.BYTES), source.bigEndian(Long.BYTES));
    }
}
