package io.mortise.lists;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;
import java.util.List;

/** The commands that read a list and leave it as it is. */
final class ListReadCommands {
    private ListReadCommands() {}

    static List<Command> commands() {
        return List.of(LLEN, LINDEX, LRANGE, LPOS);
    }

    private static final Command LLEN = Family.LIST
            .command("LLEN", "key")
            .summary("Counts the elements of a list.")
            .arity(2)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ))
            .handler(call ->
                    call.reply().integer(call.keyspace().list(call.key(1)).size()));

    private static final Command LINDEX = Family.LIST
            .command("LINDEX", "key index:integer")
            .summary("Returns the element at an index.")
            .arity(3)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(ListReadCommands::index);

    private static void index(Call call) {
        ListValue list = call.keyspace().list(call.key(1));
        long index = list.isEmpty() ? 0 : call.integer(2);
        IndexRange element = IndexRange.between(index, index, list.size());
        call.reply().bulkOrNil(element.isEmpty() ? null : list.get(element.start()));
    }

    private static final Command LRANGE = Family.LIST
            .command("LRANGE", "key start:integer stop:integer")
            .summary("Returns the elements between two indexes, both included.")
            .arity(4)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(ListReadCommands::range);

    private static void range(Call call) {
        long start = call.integer(2);
        long stop = call.integer(3);
        ListValue list = call.keyspace().list(call.key(1));
        IndexRange.between(start, stop, list.size()).reply(call.reply(), list, End.LEFT);
    }

    private static final Command LPOS = Family.LIST
            .command("LPOS", "key element [RANK rank:integer] [COUNT num-matches:integer] [MAXLEN len:integer]")
            .summary("Returns the indexes at which an element stands.")
            .arity(-3)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(call -> new LposSearch(call).run());
}
