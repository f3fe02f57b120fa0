package io.mortise.streams;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.KeyFlag.ACCESS;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.List;

/** The commands that read a stream by id. */
final class StreamRangeCommands {
    private StreamRangeCommands() {}

    static List<Command> commands() {
        return List.of(XLEN, XRANGE, XREVRANGE);
    }

    private static final Command XLEN = Family.STREAM
            .command("XLEN", "key")
            .summary("Returns the number of entries in a stream.")
            .arity(2)
            .flags(Flag.READ_ONLY, FAST)
            .keys(KeySpec.at(1, KeyFlag.READ))
            .handler(call ->
                    call.reply().integer(call.keyspace().stream(call.key(1)).size()));

    private static final Command XRANGE = declare("XRANGE", "start end")
            .summary("Returns the entries between two ids, oldest first.")
            .handler(call -> range(call, false));

    private static final Command XREVRANGE = declare("XREVRANGE", "end start")
            .summary("Returns the entries between two ids, newest first.")
            .handler(call -> range(call, true));

    private static Command.Builder declare(String name, String bounds) {
        return Family.STREAM
                .command(name, "key " + bounds + " [COUNT count:integer]")
                .arity(-4)
                .flags(Flag.READ_ONLY)
                .keys(KeySpec.at(1, KeyFlag.READ, ACCESS));
    }

    private static void range(Call call, boolean descending) {
        StreamId low = StreamIds.start(call.bytes(descending ? 3 : 2));
        StreamId high = StreamIds.end(call.bytes(descending ? 2 : 3));
        long limit = Long.MAX_VALUE;
        for (Options options = call.options(4); options.hasNext(); ) {
            if (!options.accept("COUNT", 1)) {
                throw CommandException.syntax();
            }
            limit = call.integer(options.next());
        }
        StreamValue stream = StreamLookup.streamOrNull(call, 1);
        if (stream == null) {
            call.reply().array(0);
        } else if (limit <= 0) {
            call.reply().nilArray();
        } else {
            EntryReplies.range(call.reply(), stream, low, high, descending, limit);
        }
    }
}
