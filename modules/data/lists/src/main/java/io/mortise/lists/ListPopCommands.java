package io.mortise.lists;

import static io.mortise.api.command.Flag.BLOCKING;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.READ_WRITE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.MultiPop;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Wait;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;
import io.mortise.api.value.ValueType;
import java.util.List;
import java.util.function.BiConsumer;

/** The commands that take elements from an end of a list. */
final class ListPopCommands {
    private ListPopCommands() {}

    static List<Command> commands() {
        return List.of(LPOP, RPOP, BLPOP, BRPOP, LMPOP, BLMPOP);
    }

    private static final Command LPOP = popCommand("LPOP")
            .summary("Removes and returns elements from the left of a list.")
            .handler(call -> pop(call, End.LEFT));

    private static final Command RPOP = popCommand("RPOP")
            .summary("Removes and returns elements from the right of a list.")
            .handler(call -> pop(call, End.RIGHT));

    private static Command.Builder popCommand(String name) {
        return Family.LIST
                .command(name, "key [count:integer]")
                .arity(-2)
                .flags(WRITE, FAST, VERBATIM)
                .keys(KeySpec.at(1, READ_WRITE, ACCESS, DELETE));
    }

    private static void pop(Call call, End end) {
        if (call.count() == 2) {
            ListValue list = call.keyspace().list(call.key(1));
            if (list.isEmpty()) {
                call.reply().nil();
            } else {
                ListEnds.replyAndPop(call, list, end);
            }
            return;
        }
        if (call.count() > 3) {
            throw CommandException.wrongArity(call.command());
        }
        long count = call.integerIn(2, 0, Long.MAX_VALUE, CommandException.NOT_POSITIVE);
        ListValue list = call.keyspace().list(call.key(1));
        if (list.isEmpty()) {
            call.reply().nilArray();
        } else {
            popSeveral(call.reply(), list, end, count);
        }
    }

    private static final Command BLPOP = blockingPopCommand("BLPOP")
            .summary("Pops from the left of the first list that has an element, waiting for one if need be.")
            .handler(call -> popOrWait(call, End.LEFT));

    private static final Command BRPOP = blockingPopCommand("BRPOP")
            .summary("Pops from the right of the first list that has an element, waiting for one if need be.")
            .handler(call -> popOrWait(call, End.RIGHT));

    private static Command.Builder blockingPopCommand(String name) {
        return Family.LIST
                .command(name, "key... timeout:double")
                .arity(-3)
                .flags(WRITE, BLOCKING)
                .keys(KeySpec.range(1, -2, 1, READ_WRITE, ACCESS, DELETE));
    }

    private static void popOrWait(Call call, End end) {
        long deadline = Wait.deadlineInSeconds(call, call.count() - 1);
        List<Key> keys = call.keys(1, call.count() - 1);
        if (!popFromFirst(call, keys, end, (key, list) -> ListEnds.replyAndPop(call, list, end))) {
            call.blockOrTimeOut(new Wait(keys, ValueType.LIST, deadline));
        }
    }

    private static final Command LMPOP = Family.LIST
            .command("LMPOP", "numkeys:integer key... <LEFT | RIGHT> [COUNT count:integer]")
            .summary("Pops elements from the first list that has any.")
            .arity(-4)
            .flags(WRITE)
            .keys(KeySpec.counted(1, READ_WRITE, ACCESS, DELETE))
            .handler(ListPopCommands::popBatch);

    private static void popBatch(Call call) {
        if (!tryPop(call, MultiPop.read(call, 1, "LEFT", "RIGHT"))) {
            call.reply().nilArray();
        }
    }

    private static final Command BLMPOP = Family.LIST
            .command("BLMPOP", "timeout:double numkeys:integer key... <LEFT | RIGHT> [COUNT count:integer]")
            .summary("Pops elements from the first list that has any, waiting for some if need be.")
            .arity(-5)
            .flags(WRITE, BLOCKING)
            .keys(KeySpec.counted(2, READ_WRITE, ACCESS, DELETE))
            .handler(ListPopCommands::popBatchOrWait);

    private static void popBatchOrWait(Call call) {
        MultiPop batch = MultiPop.read(call, 2, "LEFT", "RIGHT");
        long deadline = Wait.deadlineInSeconds(call, 1);
        if (!tryPop(call, batch)) {
            call.blockOrTimeOut(new Wait(batch.keys(), ValueType.LIST, deadline));
        }
    }

    private static boolean tryPop(Call call, MultiPop batch) {
        End end = batch.first() ? End.LEFT : End.RIGHT;
        return popFromFirst(call, batch.keys(), end, (key, list) -> {
            Bytes verb = Bytes.of(end == End.LEFT ? "LPOP" : "RPOP");
            call.journalAs(
                    List.of(verb, key.name(), Bytes.of(Math.min(batch.count(), list.size()))),
                    () -> popSeveral(call.reply(), list, end, batch.count()));
        });
    }

    /**
     * Replies with the key of the first non-empty list, and runs the action on that list. Returns false if all are
     * empty.
     */
    private static boolean popFromFirst(Call call, List<Key> keys, End end, BiConsumer<Key, ListValue> action) {
        for (Key key : keys) {
            ListValue list = call.keyspace().list(key);
            if (!list.isEmpty()) {
                call.reply().array(2);
                call.reply().bulk(key.name());
                action.accept(key, list);
                ListEnds.announcePop(call, key, end);
                return true;
            }
        }
        return false;
    }

    private static void popSeveral(Reply reply, ListValue list, End end, long count) {
        IndexRange indexes = IndexRange.at(end, count, list.size());
        indexes.reply(reply, list, end);
        list.drop(end, indexes.length());
    }
}
