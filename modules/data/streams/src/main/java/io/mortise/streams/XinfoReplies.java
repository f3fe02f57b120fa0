package io.mortise.streams;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Reply;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The replies of {@code XINFO} about one stream. The fields that Redis 8 has added appear only where their feature is in use,
 * because clients that were written for Redis 7 may fail on a field that they do not know.
 */
record XinfoReplies(Reply reply, StreamValue stream, long now) {
    private static final int IDEMPOTENCY_FIELDS = 6;

    void brief() {
        header(10);
        field("groups", stream.groups().size());
        firstOrLastEntry("first-entry", false);
        firstOrLastEntry("last-entry", true);
    }

    /** The limit applies to the entries, and to each list of pending entries. */
    void full(long limit) {
        header(9);
        reply.bulk("entries");
        EntryReplies.range(reply, stream, StreamId.MIN, StreamId.MAX, false, limit);
        reply.bulk("groups");
        reply.array(stream.groups().size());
        stream.groups().forEach(group -> {
            reply.map(group.releasedCount() > 0 ? 8 : 7);
            field("name", group.name());
            progress(group);
            pending(group, null, limit);
            reply.bulk("consumers");
            each(group.consumers(), 5, consumer -> {
                field("name", consumer.name());
                field("seen-time", consumer.seenAt());
                field("active-time", consumer.activeAt());
                pending(group, consumer.name(), limit);
            });
        });
    }

    void groups() {
        each(stream.groups(), 6, group -> {
            field("name", group.name());
            field("consumers", group.consumerCount());
            field("pending", group.pendingCount(null));
            progress(group);
        });
    }

    void consumers(ConsumerGroup group) {
        each(group.consumers(), 4, consumer -> {
            field("name", consumer.name());
            field("pending", group.pendingCount(consumer.name()));
            field("idle", Math.max(0, now - consumer.seenAt()));
            field("inactive", consumer.activeAt() == StreamConsumer.NEVER_ACTIVE ? -1 : now - consumer.activeAt());
        });
    }

    /**
     * Mortise has no radix tree. {@code radix-tree-keys} reports the blocks, and {@code radix-tree-nodes} adds one for
     * their index.
     */
    private void header(int fields) {
        Idempotency idempotency = stream.idempotency();
        reply.map(idempotency == null ? fields : fields + IDEMPOTENCY_FIELDS);
        field("length", stream.size());
        field("radix-tree-keys", stream.blockCount());
        field("radix-tree-nodes", stream.blockCount() + 1);
        field("last-generated-id", stream.lastId().toBytes());
        field("max-deleted-entry-id", stream.maxDeletedId().toBytes());
        field("entries-added", stream.entriesAdded());
        field("recorded-first-entry-id", stream.firstId().toBytes());
        if (idempotency != null) {
            long[] messages = new Producers(stream, idempotency, now).liveCounts();
            field("idmp-duration", idempotency.durationSeconds());
            field("idmp-maxsize", idempotency.maxSize());
            field("pids-tracked", messages.length);
            field("iids-tracked", LongStream.of(messages).sum());
            field("iids-added", idempotency.added());
            field("iids-duplicates", idempotency.duplicates());
        }
    }

    private void firstOrLastEntry(String name, boolean newest) {
        reply.bulk(name);
        if (stream.visit(StreamId.MIN, StreamId.MAX, newest, 1, (id, fields) -> EntryReplies.write(reply, id, fields))
                == 0) {
            reply.nil();
        }
    }

    private void progress(ConsumerGroup group) {
        field("last-delivered-id", group.lastDeliveredId().toBytes());
        reply.bulk("entries-read");
        if (group.entriesRead() == ConsumerGroup.UNKNOWN) {
            reply.nil();
        } else {
            reply.integer(group.entriesRead());
        }
        reply.bulk("lag");
        GroupLag.of(stream).lag(group).ifPresentOrElse(reply::integer, reply::nil);
    }

    /**
     * Writes a list of pending entries. The group's list includes each entry's consumer, and a consumer's list does
     * not.
     */
    private void pending(ConsumerGroup group, @Nullable Bytes consumer, long limit) {
        field("pel-count", group.pendingCount(consumer));
        if (consumer == null && group.releasedCount() > 0) {
            field("nacked-count", group.releasedCount());
        }
        reply.bulk("pending");
        List<PendingEntry> entries = StreamPendingCommands.list(group, consumer, StreamId.MIN, limit);
        reply.array(entries.size());
        for (PendingEntry entry : entries) {
            reply.array(consumer == null ? 4 : 3);
            reply.bulk(entry.id().toBytes());
            if (consumer == null) {
                reply.bulk(entry.consumer());
            }
            reply.integer(entry.isReleased() ? 0 : entry.deliveredAt());
            reply.integer(entry.deliveries());
        }
    }

    /** An array with a map of that many fields for each item. */
    private <T> void each(List<T> items, int fields, Consumer<T> writer) {
        reply.array(items.size());
        for (T item : items) {
            reply.map(fields);
            writer.accept(item);
        }
    }

    private void field(String name, long value) {
        reply.bulk(name);
        reply.integer(value);
    }

    private void field(String name, Bytes value) {
        reply.bulk(name);
        reply.bulk(value);
    }
}
