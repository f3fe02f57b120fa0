package io.mortise.streams;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Reply;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;

/**
 * Reads one stream for {@code XREAD}.
 *
 * @param idPosition the position of this stream's ID in the request
 */
record PlainStreamCursor(Call call, int idPosition, StreamValue stream, StreamId after, long limit)
        implements StreamCursor {
    static StreamCursor parse(Call call, XreadOptions options, int keyPosition) {
        StreamValue stream = call.keyspace().stream(call.key(keyPosition));
        int idPosition = keyPosition + options.keyCount;
        return new PlainStreamCursor(call, idPosition, stream, after(stream, call.bytes(idPosition)), options.limit);
    }

    private static StreamId after(StreamValue stream, Bytes argument) {
        if (argument.is("$")) {
            return stream.lastId();
        }
        if (argument.is("+")) {
            return stream.isEmpty() ? StreamId.MIN : StreamIds.newest(stream).previous();
        }
        if (argument.is(">")) {
            throw new CommandException("ERR The > ID can be specified only when calling XREADGROUP using the GROUP"
                    + " <group> <consumer> option.");
        }
        return StreamIds.exact(argument);
    }

    @Override
    public boolean hasReply() {
        return StreamCursor.hasEntryAfter(stream, after);
    }

    @Override
    public void deliver(Reply reply) {
        EntryReplies.range(reply, stream, after.next(), StreamId.MAX, false, limit);
    }

    @Override
    public void prepareToWait() {
        if (call.is(idPosition, "$")) {
            call.replaceArgument(idPosition, after.toBytes());
        }
    }
}
