package io.mortise.lists;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.INSERT;
import static io.mortise.api.command.KeyFlag.READ_WRITE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;
import java.util.List;

/** The commands that add elements at an end, one after another, and reply with the new length. */
final class ListPushCommands {
    private ListPushCommands() {}

    static List<Command> commands() {
        return List.of(LPUSH, RPUSH, LPUSHX, RPUSHX);
    }

    private static final Command LPUSH = pushCommand("LPUSH")
            .summary("Adds elements on the left of a list.")
            .handler(call -> push(call, End.LEFT, true));

    private static final Command RPUSH = pushCommand("RPUSH")
            .summary("Adds elements on the right of a list.")
            .handler(call -> push(call, End.RIGHT, true));

    private static final Command LPUSHX = pushCommand("LPUSHX")
            .summary("Adds elements on the left of a list, if it exists.")
            .event("lpush")
            .handler(call -> push(call, End.LEFT, false));

    private static final Command RPUSHX = pushCommand("RPUSHX")
            .summary("Adds elements on the right of a list, if it exists.")
            .event("rpush")
            .handler(call -> push(call, End.RIGHT, false));

    private static Command.Builder pushCommand(String name) {
        return Family.LIST
                .command(name, "key element...")
                .arity(-3)
                .flags(WRITE, DENY_OOM, FAST, VERBATIM)
                .keys(KeySpec.at(1, READ_WRITE, INSERT));
    }

    private static void push(Call call, End end, boolean create) {
        ListValue list = call.keyspace().list(call.key(1));
        if (create || !list.isEmpty()) {
            for (int position = 2; position < call.count(); position++) {
                list.push(end, call.bytes(position));
            }
        }
        call.reply().integer(list.size());
    }
}
