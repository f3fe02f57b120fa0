package io.mortise.sort;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.OVERWRITE;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ListValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands that sort a collection. */
final class SortCommands {
    private static final Family GENERIC = Family.of(Family.GENERIC.name(), "set", "sortedset", "list", "dangerous");
    private static final String SYNTAX = "key [BY by-pattern:pattern] [LIMIT offset:integer count:integer]"
            + " [GET get-pattern:pattern]... [ASC | DESC] [ALPHA]";

    private SortCommands() {}

    static List<Command> commands() {
        return List.of(SORT, SORT_RO);
    }

    /**
     * The result is journalled, and not the request. Ties depend on a set's internal order, and other keys may expire.
     */
    private static final Command SORT = GENERIC.command("SORT", SYNTAX + " [STORE destination:key]")
            .summary("Sorts a list, set or sorted set, and returns or stores the result.")
            .arity(-2)
            .flags(WRITE, DENY_OOM)
            .keys(KeySpec.at(1, READ, ACCESS), KeySpec.unknown(READ, ACCESS), KeySpec.unknown(OVERWRITE, UPDATE))
            .findKeys(SortOptions::findKeys)
            .scope(SortOptions::scope)
            .event("sortstore")
            .handler(call -> sort(call, new SortOptions(call, true)));

    private static final Command SORT_RO = GENERIC.command("SORT_RO", SYNTAX)
            .summary("Returns the elements of a list, set or sorted set in sorted order.")
            .arity(-2)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS), KeySpec.unknown(READ, ACCESS))
            .scope(SortOptions::scope)
            .handler(call -> sort(call, new SortOptions(call, false)));

    private static void sort(Call call, SortOptions options) {
        if (call.server().isClustered()) {
            SortOptions.requireOneSlot(call, call.server());
        }
        List<@Nullable Bytes> values = new ArrayList<>();
        HeapCheck heapCheck = new HeapCheck(call);
        List<Bytes> elements = new Sorter(call, options, heapCheck).elements();
        call.requireRoom((long) elements.size() * (options.columns().size() - 1), 0);
        for (Bytes element : elements) {
            for (SortPattern column : options.columns()) {
                Bytes value = column.find(call, element);
                heapCheck.add(value);
                values.add(value);
            }
        }
        if (options.stores()) {
            store(call, call.key(options.destination()), values);
        } else {
            call.reply().array(values.size());
            values.forEach(call.reply()::bulkOrNil);
        }
    }

    private static void store(Call call, Key destination, List<@Nullable Bytes> values) {
        call.requireRoomToStore(values);
        // The values may be views of the destination.
        List<Bytes> copies = new ArrayList<>(values.size());
        for (Bytes value : values) {
            copies.add(value == null ? Bytes.EMPTY : value.copy());
        }
        call.keyspace().delete(destination);
        ListValue list = call.keyspace().list(destination);
        copies.forEach(value -> list.push(ListValue.End.RIGHT, value));
        call.reply().integer(copies.size());
    }
}
