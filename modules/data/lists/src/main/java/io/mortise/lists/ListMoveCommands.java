package io.mortise.lists;

import static io.mortise.api.command.Flag.BLOCKING;
import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.ONE_CHANGE;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.INSERT;
import static io.mortise.api.command.KeyFlag.READ_WRITE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Wait;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;
import io.mortise.api.value.ValueType;
import java.util.List;

/** The commands that pop an element and push it again, on another list or on the same one. */
final class ListMoveCommands {
    private ListMoveCommands() {}

    static List<Command> commands() {
        return List.of(LMOVE, RPOPLPUSH, BLMOVE, BRPOPLPUSH);
    }

    private static final Command LMOVE = moveCommand("LMOVE", " <LEFT | RIGHT> <LEFT | RIGHT>")
            .summary("Moves an element from an end of one list to an end of another.")
            .arity(5)
            .handler(call -> move(call, ListEnds.read(call, 3), ListEnds.read(call, 4)));

    private static final Command RPOPLPUSH = moveCommand("RPOPLPUSH", "")
            .summary("Moves an element from the right of one list to the left of another.")
            .arity(3)
            .handler(call -> move(call, End.RIGHT, End.LEFT));

    private static final Command BLMOVE = moveCommand("BLMOVE", " <LEFT | RIGHT> <LEFT | RIGHT> timeout:double")
            .summary("Moves an element as LMOVE does, waiting for one if need be.")
            .arity(6)
            .flags(BLOCKING)
            .handler(call -> moveOrWait(call, ListEnds.read(call, 3), ListEnds.read(call, 4)));

    private static final Command BRPOPLPUSH = moveCommand("BRPOPLPUSH", " timeout:double")
            .summary("Moves an element as RPOPLPUSH does, waiting for one if need be.")
            .arity(4)
            .flags(BLOCKING)
            .handler(call -> moveOrWait(call, End.RIGHT, End.LEFT));

    private static Command.Builder moveCommand(String name, String afterKeys) {
        return Family.LIST
                .command(name, "source:key destination:key" + afterKeys)
                .flags(WRITE, DENY_OOM, VERBATIM, ONE_CHANGE)
                .keys(KeySpec.at(1, READ_WRITE, ACCESS, DELETE), KeySpec.at(2, READ_WRITE, INSERT));
    }

    private static void moveOrWait(Call call, End from, End to) {
        long deadline = Wait.deadlineInSeconds(call, call.count() - 1);
        if (!call.keyspace().list(call.key(1)).isEmpty()) {
            call.restate(List.of(Bytes.of("LMOVE"), call.bytes(1), call.bytes(2), token(from), token(to)));
            move(call, from, to);
        } else if (call.canBlock()) {
            call.block(new Wait(List.of(call.key(1)), ValueType.LIST, deadline));
        } else {
            call.reply().nil();
        }
    }

    private static Bytes token(End end) {
        return Bytes.of(end == End.LEFT ? "left" : "right");
    }

    /** Moves an element and replies with it, or replies with null if the source has none. */
    private static void move(Call call, End from, End to) {
        ListValue source = call.keyspace().list(call.key(1));
        if (source.isEmpty()) {
            call.reply().nil();
            return;
        }
        ListValue destination = call.keyspace().list(call.key(2)); // A wrong type must fail before the pop.
        destination.push(to, ListEnds.replyAndPop(call, source, from));
        ListEnds.announcePush(call, call.key(2), to);
        ListEnds.announcePop(call, call.key(1), from);
    }
}
