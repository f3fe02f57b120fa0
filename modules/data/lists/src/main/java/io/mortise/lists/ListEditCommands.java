package io.mortise.lists;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.INSERT;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;
import java.util.List;

/** The commands that change the inside of a list: {@code LSET}, {@code LINSERT}, {@code LREM} and {@code LTRIM}. */
final class ListEditCommands {
    private ListEditCommands() {}

    static List<Command> commands() {
        return List.of(LSET, LINSERT, LREM, LTRIM);
    }

    private static final Command LSET = Family.LIST
            .command("LSET", "key index:integer element")
            .summary("Replaces the element at an index.")
            .arity(4)
            .flags(WRITE, DENY_OOM, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .handler(ListEditCommands::set);

    private static void set(Call call) {
        ListValue list = list(call);
        if (list.isEmpty()) {
            throw CommandException.noSuchKey();
        }
        long index = call.integer(2);
        IndexRange element = IndexRange.between(index, index, list.size());
        if (element.isEmpty()) {
            throw new CommandException("ERR index out of range");
        }
        list.set(element.start(), call.bytes(3));
        call.reply().ok();
    }

    private static final Command LINSERT = Family.LIST
            .command("LINSERT", "key <BEFORE | AFTER> pivot element")
            .summary("Inserts an element beside the leftmost one that equals the pivot.")
            .arity(5)
            .flags(WRITE, DENY_OOM, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, INSERT))
            .handler(ListEditCommands::insert);

    private static void insert(Call call) {
        End side = ListEnds.read(call, 2, "BEFORE", "AFTER");
        ListValue list = list(call);
        boolean pivotMissing = !list.isEmpty() && !list.insert(call.bytes(3), side, call.bytes(4));
        call.reply().integer(pivotMissing ? -1 : list.size());
    }

    private static final Command LREM = Family.LIST
            .command("LREM", "key count:integer element")
            .summary("Removes equal elements: that many from the left, from the right if negative, or all if zero.")
            .arity(4)
            .flags(WRITE, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, DELETE))
            .handler(ListEditCommands::remove);

    private static void remove(Call call) {
        long count = call.integerIn(2, -Long.MAX_VALUE, Long.MAX_VALUE);
        long limit = count == 0 ? Long.MAX_VALUE : Math.abs(count);
        call.reply().integer(list(call).remove(call.bytes(3), count < 0 ? End.RIGHT : End.LEFT, limit));
    }

    private static final Command LTRIM = Family.LIST
            .command("LTRIM", "key start:integer stop:integer")
            .summary("Keeps only the elements between two indexes, both included.")
            .arity(4)
            .flags(WRITE, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, DELETE))
            .handler(ListEditCommands::trim);

    private static void trim(Call call) {
        long start = call.integer(2);
        long stop = call.integer(3);
        ListValue list = list(call);
        if (!list.isEmpty()) {
            IndexRange kept = IndexRange.between(start, stop, list.size());
            list.drop(End.LEFT, kept.start());
            list.drop(End.RIGHT, list.size() - kept.length());
            call.keyspace().announce(call.key(1), EventClass.LIST, "ltrim"); // Also if nothing was removed.
        }
        call.reply().ok();
    }

    private static ListValue list(Call call) {
        return call.keyspace().list(call.key(1));
    }
}
