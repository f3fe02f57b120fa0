package io.mortise.streams;

import static io.mortise.api.command.KeyFlag.ACCESS;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Tip;
import io.mortise.api.value.StreamValue;
import java.util.List;

/** The subcommands of {@code XINFO}, which describe streams, groups and consumers. */
final class XinfoCommands {
    private static final long DEFAULT_COUNT = 10;

    private XinfoCommands() {}

    static List<Command> commands() {
        return List.of(STREAM, GROUPS, CONSUMERS);
    }

    private static final Command STREAM = declare("STREAM", "key [FULL [COUNT count:integer]]")
            .summary("Describes a stream, in full with its entries, groups and consumers.")
            .arity(-3)
            .handler(call -> {
                StreamValue stream = StreamLookup.stream(call, 2);
                if (call.count() == 3) {
                    new XinfoReplies(call.reply(), stream, call.now()).brief();
                } else {
                    new XinfoReplies(call.reply(), stream, call.now()).full(limit(call));
                }
            });

    private static long limit(Call call) {
        boolean counted = call.count() == 6 && call.is(4, "COUNT");
        if (!call.is(3, "FULL") || !(counted || call.count() == 4)) {
            throw CommandException.badSubcommand(call);
        }
        long count = counted ? call.integer(5) : DEFAULT_COUNT;
        return count < 0 ? DEFAULT_COUNT : count == 0 ? Long.MAX_VALUE : count;
    }

    private static final Command GROUPS = declare("GROUPS", "key")
            .summary("Describes the groups of a stream.")
            .arity(3)
            .handler(call -> new XinfoReplies(call.reply(), StreamLookup.stream(call, 2), call.now()).groups());

    private static final Command CONSUMERS = declare("CONSUMERS", "key group")
            .summary("Describes the consumers of a group.")
            .arity(4)
            .tips(Tip.NONDETERMINISTIC)
            .handler(call -> {
                StreamValue stream = StreamLookup.stream(call, 2);
                new XinfoReplies(call.reply(), stream, call.now())
                        .consumers(StreamLookup.groupOfSubcommand(call, stream));
            });

    private static Command.Builder declare(String name, String syntax) {
        return Family.STREAM
                .command("XINFO " + name, syntax)
                .flags(Flag.READ_ONLY)
                .keys(KeySpec.at(2, KeyFlag.READ, ACCESS));
    }
}
