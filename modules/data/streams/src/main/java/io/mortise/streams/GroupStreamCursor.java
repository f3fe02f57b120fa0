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
        return !wantsNew()
                || StreamCursor.hasEntryAfter(stream, requester.group().lastDeliveredId());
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

    private void deliverNew(Reply reply) {
        ConsumerGroup group = requester.group();
        List<StreamId> delivered = new ArrayList<>();
        int begun = reply.begin();
        stream.visit(group.lastDeliveredId().next(), StreamId.MAX, false, options.limit, (id, fields) -> {
            EntryReplies.write(reply, id, fields);
            delivered.add(id);
        });
        reply.endArray(begun, delivered.size());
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
