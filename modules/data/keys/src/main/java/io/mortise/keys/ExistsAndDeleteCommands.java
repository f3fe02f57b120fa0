package io.mortise.keys;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.REMOVE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Tip;
import io.mortise.api.keyspace.Key;
import java.util.List;
import java.util.function.Predicate;

/** The commands that test for keys or delete them, and reply with how many there were. */
final class ExistsAndDeleteCommands {
    private ExistsAndDeleteCommands() {}

    static List<Command> commands() {
        return List.of(EXISTS, TOUCH, DEL, UNLINK);
    }

    private static final Command EXISTS = Family.GENERIC
            .command("EXISTS", "key...")
            .summary("Counts the keys that exist, each as often as it is named.")
            .arity(-2)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.from(1, READ))
            .tips(Tip.MULTI_SHARD, Tip.SUM)
            .handler(call -> count(call, call.keyspace()::exists));

    private static final Command TOUCH = Family.GENERIC
            .command("TOUCH", "key...")
            .summary("Marks keys as just used, and counts those that exist.")
            .arity(-2)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.from(1, READ))
            .tips(Tip.MULTI_SHARD, Tip.SUM)
            .handler(call -> count(call, call.keyspace()::touch));

    private static final Command DEL = Family.GENERIC
            .command("DEL", "key...")
            .summary("Deletes keys, and counts those that existed.")
            .arity(-2)
            .flags(WRITE, VERBATIM)
            .keys(KeySpec.from(1, REMOVE, DELETE))
            .tips(Tip.MULTI_SHARD, Tip.SUM)
            .handler(call -> count(call, call.keyspace()::delete));

    private static final Command UNLINK = Family.GENERIC
            .command("UNLINK", "key...")
            .summary("Deletes keys, as DEL does.")
            .arity(-2)
            .flags(WRITE, FAST, VERBATIM)
            .keys(KeySpec.from(1, REMOVE, DELETE))
            .tips(Tip.MULTI_SHARD, Tip.SUM)
            .handler(call -> count(call, call.keyspace()::delete));

    private static void count(Call call, Predicate<Key> action) {
        int counted = 0;
        for (int position = 1; position < call.count(); position++) {
            if (action.test(call.key(position))) {
                counted++;
            }
        }
        call.reply().integer(counted);
    }
}
