package io.mortise.streams;

import static io.mortise.api.command.Flag.BLOCKING;
import static io.mortise.api.command.Flag.ONE_CHANGE;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Wait;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** {@code XREAD} and {@code XREADGROUP}, which read new entries from several streams and can block. */
final class StreamReadCommands {
    private static final String LIMITS = "[COUNT count:integer] [BLOCK milliseconds:integer]";
    private static final String STREAMS = "<STREAMS key... id...>";

    private StreamReadCommands() {}

    static List<Command> commands() {
        return List.of(XREAD, XREADGROUP);
    }

    private static final Command XREAD = declare("XREAD", LIMITS + " " + STREAMS, 1)
            .summary("Returns the entries after an id from each stream, or waits for some.")
            .arity(-4)
            .flags(Flag.READ_ONLY)
            .handler(call -> read(call, false));

    private static final Command XREADGROUP = declare(
                    "XREADGROUP",
                    "<GROUP group consumer> " + LIMITS + " [CLAIM min-idle-time:integer] [NOACK] " + STREAMS,
                    4)
            .summary("Delivers a group's new entries to a consumer, or waits for some, or repeats its pending ones.")
            .arity(-7)
            .flags(WRITE, ONE_CHANGE)
            .handler(call -> read(call, true));

    private static Command.Builder declare(String name, String syntax, int searchFrom) {
        KeySpec.Begin begin = new KeySpec.Keyword("STREAMS", searchFrom);
        return Family.STREAM
                .command(name, syntax)
                .flags(BLOCKING)
                .keys(new KeySpec(begin, new KeySpec.Range(-1, 1, 2), List.of(KeyFlag.READ, ACCESS)))
                .findKeys(XreadOptions::findKeys);
    }

    /** Every key and id is checked before the first stream is read, so that a bad request delivers nothing. */
    private static void read(Call call, boolean grouped) {
        XreadOptions options = new XreadOptions(call, grouped);
        List<StreamCursor> sources = new ArrayList<>(options.keyCount);
        for (int key = options.firstKey; key < options.firstKey + options.keyCount; key++) {
            sources.add(
                    grouped
                            ? GroupStreamCursor.parse(call, options, key)
                            : PlainStreamCursor.parse(call, options, key));
        }
        if (serve(call, options, sources)) {
            return;
        }
        if (options.blocks && call.canBlock()) {
            List<Key> keys = IntStream.range(options.firstKey, options.firstKey + options.keyCount)
                    .mapToObj(call::key)
                    .toList();
            sources.forEach(StreamCursor::prepareToWait);
            long readyAt =
                    sources.stream().mapToLong(StreamCursor::readyAt).min().orElseThrow();
            call.block(new Wait(
                    keys,
                    ValueType.STREAM,
                    options.deadline,
                    grouped,
                    readyAt == Long.MAX_VALUE ? Wait.FOREVER : readyAt));
        } else {
            call.reply().nilArray();
        }
    }

    /** Replies with the streams that have entries to deliver. Returns false, without a reply, if none has. */
    private static boolean serve(Call call, XreadOptions options, List<StreamCursor> sources) {
        Reply reply = call.reply();
        boolean asMap = reply.protocol() == Protocol.RESP3;
        int begun = 0;
        int served = 0;
        for (int index = 0; index < sources.size(); index++) {
            if (sources.get(index).hasReply()) {
                begun = served++ == 0 ? reply.begin() : begun;
                if (!asMap) {
                    reply.array(2);
                }
                reply.bulk(call.bytes(options.firstKey + index));
                sources.get(index).deliver(reply);
            }
        }
        if (served > 0 && asMap) {
            reply.endMap(begun, served);
        } else if (served > 0) {
            reply.endArray(begun, served);
        }
        return served > 0;
    }
}
