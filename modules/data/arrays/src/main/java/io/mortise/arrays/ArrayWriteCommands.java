package io.mortise.arrays;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;
import static io.mortise.arrays.ArraysExtension.FAMILY;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.keyspace.EventClass;
import java.util.Arrays;
import java.util.List;

/** The commands that set and delete an array's elements by index. */
final class ArrayWriteCommands {

    private ArrayWriteCommands() {}

    static List<Command> commands() {
        return List.of(ARSET, ARMSET, ARDEL, ARDELRANGE);
    }

    static Command.Builder writing(String name, String syntax, KeyFlag change) {
        return FAMILY.command(name, syntax).flags(WRITE, VERBATIM).keys(KeySpec.at(1, READ_WRITE, change));
    }

    /** Ends a command that has changed the array, and raises its event in the class of arrays. */
    static void finish(Call call, SparseArray array) {
        array.finish();
        call.keyspace().announce(call.key(1), EventClass.ARRAY, call.command().event());
    }

    static List<Bytes> valuesFrom(Call call, int position) {
        Bytes[] values = new Bytes[call.count() - position];
        for (int next = 0; next < values.length; next++) {
            values[next] = call.bytes(position + next);
        }
        return Arrays.asList(values);
    }

    private static final Command ARSET = writing("ARSET", "key index:integer value...", UPDATE)
            .summary("Sets consecutive elements of an array, and returns how many of their positions were empty.")
            .arity(-4)
            .flags(DENY_OOM, FAST)
            .element(2, SparseArray::fieldFor)
            .handler(ArrayWriteCommands::set);

    private static void set(Call call) {
        long index = Indexes.parse(call, 2);
        if (!Indexes.haveRoom(index, call.count() - 3)) {
            throw new CommandException("ERR array index overflow");
        }
        SparseArray array = SparseArray.of(call);
        long added = array.set(index, valuesFrom(call, 3));
        finish(call, array);
        call.reply().integer(added);
    }

    private static final Command ARMSET = writing("ARMSET", "key <index:integer value>...", UPDATE)
            .summary("Sets elements of an array at any indexes, and returns how many of their positions were empty.")
            .arity(-4)
            .flags(DENY_OOM, FAST)
            .handler(ArrayWriteCommands::setMany);

    private static void setMany(Call call) {
        requirePairs(call);
        long[] indexes = Indexes.parseAll(call, 2, 2);
        SparseArray array = SparseArray.of(call);
        array.prefetch(indexes);
        long added = 0;
        for (int pair = 0; pair < indexes.length; pair++) {
            added += array.set(indexes[pair], Arrays.asList(call.bytes(3 + 2 * pair)));
        }
        finish(call, array);
        call.reply().integer(added);
    }

    private static final Command ARDEL = writing("ARDEL", "key index:integer...", DELETE)
            .summary("Deletes elements of an array, and returns how many there were.")
            .arity(-3)
            .flags(FAST)
            .element(2, SparseArray::fieldFor)
            .handler(call -> delete(call, 1));

    private static final Command ARDELRANGE = writing("ARDELRANGE", "key <start:integer end:integer>...", DELETE)
            .summary("Deletes the elements in ranges of an array, and returns how many there were.")
            .arity(-4)
            .handler(call -> {
                requirePairs(call);
                delete(call, 2);
            });

    /** Deletes ranges that are each given by one index, or by two in either order. */
    private static void delete(Call call, int indexesPerRange) {
        long[] indexes = Indexes.parseAll(call, 2, 1);
        SparseArray array = SparseArray.of(call);
        long deleted = 0;
        for (int next = 0; next < indexes.length; next += indexesPerRange) {
            long other = indexes[next + indexesPerRange - 1];
            deleted += array.delete(Indexes.min(indexes[next], other), Indexes.max(indexes[next], other));
        }
        if (deleted > 0) {
            finish(call, array);
        }
        call.reply().integer(deleted);
    }

    private static void requirePairs(Call call) {
        if (call.count() % 2 != 0) {
            throw CommandException.wrongArity(call.command());
        }
    }
}
