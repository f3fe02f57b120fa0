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
 * A stream that {@code XREADGROUP} reads.
 *
 * @param after the id after which pending entries are repeated; {@link StreamId#MAX} asks for new entries
 */
record GroupSource(Member member, StreamValue stream, StreamId after, ReadOptions options) implements Source {
    static Source parse(Call call, ReadOptions options, int keyPosition) {
        Key key = call.key(keyPosition);
        StreamValue stream = call.keyspace().stream(key);
        Bytes name = call.bytes(options.group);
        ConsumerGroup group = stream.group(name);
        if (group == null) {
            throw CommandException.quoting(
                    Lookup.NO_KEY_OR_GROUP + " in XREADGROUP with GROUP option", key.name(), name);
        }
        Bytes word = call.bytes(keyPosition + options.keyCount);
        if (word.is("$") || word.is("+")) {
            throw new CommandException("ERR The " + word + " ID is meaningless in the context of XREADGROUP: you want"
                    + " to read the history of this consumer by specifying a proper ID, or use the > ID to get new"
                    + " messages. The " + word + " ID would just return an empty result set.");
        }
        Member member = new Member(call, key, group, call.bytes(options.group + 1));
        return new GroupSource(member, stream, word.is(">") ? StreamId.MAX : Ids.exact(word), options);
    }

    @Override
    public boolean poll() {
        member.attend();
        return !wantsNew() || Source.hasEntryAfter(stream, member.group().lastDeliveredId());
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
        ConsumerGroup group = member.group();
        List<StreamId> delivered = new ArrayList<>();
        int begun = reply.begin();
        stream.visit(group.lastDeliveredId().next(), StreamId.MAX, false, options.limit, (id, fields) -> {
            Entries.write(reply, id, fields);
            delivered.add(id);
        });
        reply.endArray(begun, delivered.size());
        if (options.acknowledged) {
            delivered.forEach(id -> member.take(id, member.call().now(), 1));
            member.noteActivity();
        }
        Progress.of(stream).advance(group, delivered);
    }

    /** An entry that has been deleted is listed without its fields. */
    private void repeatPending(Reply reply) {
        List<PendingEntry> entries = Pending.list(member.group(), member.name(), after.next(), options.limit);
        reply.array(entries.size());
        for (PendingEntry entry : entries) {
            if (Entries.one(reply, stream, entry.id())) {
                member.take(entry.id(), member.call().now(), Numbers.countUp(entry.deliveries()));
            } else {
                reply.array(2);
                reply.bulk(entry.id().toBytes());
                reply.nilArray();
            }
        }
    }
}
