package io.mortise.streams;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Reply;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;

/**
 * A stream that {@code XREAD} reads.
 *
 * @param idPosition where the request has the id
 */
record PlainSource(Call call, int idPosition, StreamValue stream, StreamId after, long limit) implements Source {
    static Source parse(Call call, ReadOptions options, int keyPosition) {
        StreamValue stream = call.keyspace().stream(call.key(keyPosition));
        int idPosition = keyPosition + options.keyCount;
        return new PlainSource(call, idPosition, stream, after(stream, call.bytes(idPosition)), options.limit);
    }

    private static StreamId after(StreamValue stream, Bytes word) {
        if (word.is("$")) {
            return stream.lastId();
        }
        if (word.is("+")) {
            return stream.isEmpty() ? StreamId.MIN : Ids.newest(stream).previous();
        }
        if (word.is(">")) {
            throw new CommandException("ERR The > ID can be specified only when calling XREADGROUP using the GROUP"
                    + " <group> <consumer> option.");
        }
        return Ids.exact(word);
    }

    @Override
    public boolean poll() {
        return Source.hasEntryAfter(stream, after);
    }

    @Override
    public void deliver(Reply reply) {
        Entries.range(reply, stream, after.next(), StreamId.MAX, false, limit);
    }

    @Override
    public void prepareToWait() {
        if (call.is(idPosition, "$")) {
            call.replaceArgument(idPosition, after.toBytes());
        }
    }
}
