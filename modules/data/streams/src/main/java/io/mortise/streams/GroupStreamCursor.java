package io.mortise.streams;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Reply;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads one stream for {@code XREADGROUP}.
 *
 * @param after the consumer's pending entries after this ID are delivered again. {@link StreamId#MAX} asks for new
 *     entries.
 */
record GroupStreamCursor(RequestConsumer requester, StreamValue stream, StreamId after, XreadOptions options)
        implements StreamCursor {
    /** With nothing pending and a shorter {@code CLAIM}, a blocked client looks again after this long. */
    private static final long MIN_RETRY_MILLIS = 100;

    static StreamCursor parse(Call call, XreadOptions options, int keyPosition) {
        Key key = call.key(keyPosition);
        StreamValue stream = call.keyspace().stream(key);
        Bytes name = call.bytes(options.group);
        ConsumerGroup group = stream.group(name);
        if (group == null) {
            throw CommandException.quoting(
                    StreamLookup.NO_KEY_OR_GROUP + " in XREADGROUP with GROUP option", key.name(), name);
        }
        Bytes argument = call.bytes(keyPosition + options.keyCount);
        if (argument.is("$") || argument.is("+")) {
            throw new CommandException(
                    "ERR The " + argument + " ID is meaningless in the context of XREADGROUP: you want"
                            + " to read the history of this consumer by specifying a proper ID, or use the > ID to get new"
                            + " messages. The " + argument + " ID would just return an empty result set.");
        }
        RequestConsumer requester = new RequestConsumer(call, key, group, call.bytes(options.group + 1));
        return new GroupStreamCursor(
                requester, stream, argument.is(">") ? StreamId.MAX : StreamIds.exact(argument), options);
    }

    @Override
    public boolean hasReply() {
        requester.markSeen();
        if (!wantsNew()) {
            options.minIdle = XreadOptions.NO_CLAIM; // As in Redis, this also applies to the request's later streams.
            return true;
        }
        return StreamCursor.hasEntryAfter(stream, requester.group().lastDeliveredId())
                || (claims() && !idleEntries(options.minIdle, 1).isEmpty());
    }

    /** An entry that is delivered from now on cannot become idle before those that are pending already. */
    @Override
    public long readyAt() {
        long now = requester.call().now();
        if (!claims() || options.minIdle > now) {
            return Long.MAX_VALUE;
        }
        List<PendingEntry> longestIdle = idleEntries(Long.MIN_VALUE, 1);
        return longestIdle.isEmpty()
                ? now + Math.max(options.minIdle, MIN_RETRY_MILLIS)
                : longestIdle.get(0).deliveredAt() + options.minIdle;
    }

    @Override
    public void deliver(Reply reply) {
        if (wantsNew()) {
            deliverNew(reply);
        } else {
            repeatPending(reply);
        }
    }

    private boolean wantsNew() {
        return after.equals(StreamId.MAX);
    }

    private boolean claims() {
        return options.minIdle != XreadOptions.NO_CLAIM;
    }

    /** The pending entries that the stream still has and that have been idle that long, the longest idle first. */
    private List<PendingEntry> idleEntries(long minIdle, long limit) {
        List<PendingEntry> found = new ArrayList<>();
        requester.group().indexDeliveries();
        requester.group().visitByDelivery(entry -> {
            boolean isIdle = idleMillis(entry) >= minIdle;
            if (isIdle && stream.contains(entry.id())) {
                found.add(entry);
            }
            return isIdle && found.size() < limit;
        });
        return found;
    }

    /** A released entry counts as delivered in 1970. */
    private long idleMillis(PendingEntry entry) {
        return requester.call().now() - (entry.isReleased() ? 0 : entry.deliveredAt());
    }

    /** Writes the entries that {@code CLAIM} takes over, and returns how many they are. */
    private int claimIdle(Reply reply) {
        List<PendingEntry> claimed = idleEntries(options.minIdle, options.limit);
        for (PendingEntry entry : claimed) {
            stream.visit(
                    entry.id(),
                    entry.id(),
                    false,
                    1,
                    (id, fields) -> EntryReplies.write(reply, id, fields, idleMillis(entry), entry.deliveries()));
            requester.addPending(entry.id(), requester.call().now(), Numbers.countUp(entry.deliveries()));
        }
        if (!claimed.isEmpty()) {
            requester.markActive();
        }
        return claimed.size();
    }

    private void deliverNew(Reply reply) {
        ConsumerGroup group = requester.group();
        List<StreamId> delivered = new ArrayList<>();
        int begun = reply.begin();
        int claimed = claims() ? claimIdle(reply) : 0;
        long limit = group.lastDeliveredId().equals(StreamId.MAX) ? 0 : options.limit - claimed;
        stream.visit(group.lastDeliveredId().next(), StreamId.MAX, false, limit, (id, fields) -> {
            if (claims()) {
                EntryReplies.write(reply, id, fields, 0, 0);
            } else {
                EntryReplies.write(reply, id, fields);
            }
            delivered.add(id);
        });
        reply.endArray(begun, (long) claimed + delivered.size());
        if (delivered.isEmpty()) {
            return;
        }
        if (options.acknowledged) {
            delivered.forEach(id -> requester.addPending(id, requester.call().now(), 1));
            requester.markActive();
        }
        GroupLag.of(stream).advance(group, delivered);
    }

    /** An entry that has been deleted is listed without its fields. */
    private void repeatPending(Reply reply) {
        List<PendingEntry> entries =
                StreamPendingCommands.list(requester.group(), requester.name(), after.next(), options.limit);
        reply.array(entries.size());
        for (PendingEntry entry : entries) {
            if (EntryReplies.one(reply, stream, entry.id())) {
                requester.addPending(entry.id(), requester.call().now(), Numbers.countUp(entry.deliveries()));
            } else {
                reply.array(2);
                reply.bulk(entry.id().toBytes());
                reply.nilArray();
            }
        }
    }
}
