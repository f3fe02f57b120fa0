package io.mortise.arrays;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.arrays.ArraysExtension.FAMILY;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Reply;
import java.util.List;

/** The commands that read an array by index. */
final class ArrayReadCommands {

    /** An empty position takes room in a reply too, so a range has a limit. It is Redis's. */
    private static final int MAX_RANGE = 1_000_000;

    private ArrayReadCommands() {}

    static List<Command> commands() {
        return List.of(ARGET, ARMGET, ARGETRANGE, ARSCAN, ARLEN, ARCOUNT, ARINFO);
    }

    static Command.Builder reading(String name, String syntax) {
        return FAMILY.command(name, syntax).flags(READ_ONLY).keys(KeySpec.at(1, READ, ACCESS));
    }

    private static final Command ARGET = reading("ARGET", "key index:integer")
            .summary("Returns the element at an index of an array.")
            .arity(3)
            .flags(FAST)
            .element(2, SparseArray::fieldFor)
            .handler(call -> call.reply().bulkOrNil(SparseArray.of(call).get(Indexes.parse(call, 2))));

    private static final Command ARMGET = reading("ARMGET", "key index:integer...")
            .summary("Returns the elements at several indexes of an array.")
            .arity(-3)
            .flags(FAST)
            .handler(call -> {
                SparseArray array = SparseArray.of(call);
                long[] indexes = Indexes.parseAll(call, 2, 1);
                array.prefetch(indexes);
                call.reply().array(indexes.length);
                for (long index : indexes) {
                    call.reply().bulkOrNil(array.get(index));
                }
            });

    private static final Command ARGETRANGE = reading("ARGETRANGE", "key start:integer end:integer")
            .summary("Returns every position in a range of an array, with null for an empty one.")
            .arity(4)
            .handler(ArrayReadCommands::getRange);

    private static void getRange(Call call) {
        long start = Indexes.parse(call, 2);
        long end = Indexes.parse(call, 3);
        SparseArray array = SparseArray.of(call);
        long distance = Indexes.max(start, end) - Indexes.min(start, end);
        if (!Indexes.isBelow(distance, MAX_RANGE)) {
            throw new CommandException("ERR range exceeds maximum of " + MAX_RANGE + " items");
        }
        call.reply().array(distance + 1);
        writePositions(call.reply(), array, start, end);
    }

    /** Writes each position from one index to another, both included, in either direction. */
    static void writePositions(Reply reply, SparseArray array, long start, long end) {
        long[] written = {0};
        array.visit(start, end, (index, value) -> {
            for (long before = Math.abs(index - start); written[0]++ < before; ) {
                reply.nil();
            }
            reply.bulk(value);
            return true;
        });
        for (long position = written[0]; position <= Math.abs(end - start); position++) {
            reply.nil();
        }
    }

    private static final Command ARSCAN = reading("ARSCAN", "key start:integer end:integer [LIMIT count:integer]")
            .summary("Returns the elements in a range of an array, each with its index.")
            .arity(-4)
            .handler(ArrayReadCommands::scan);

    private static void scan(Call call) {
        long start = Indexes.parse(call, 2);
        long end = Indexes.parse(call, 3);
        if (call.count() != 4 && call.count() != 6) {
            throw CommandException.wrongArity(call.command());
        }
        if (call.count() == 6 && !call.is(4, "LIMIT")) {
            throw CommandException.syntax();
        }
        long limit = call.count() == 6 ? limit(call, 5) : Long.MAX_VALUE;
        new Listing(call.reply(), value -> true, limit, true).write(SparseArray.of(call), start, end);
    }

    static long limit(Call call, int position) {
        long limit = call.integer(position);
        if (limit <= 0) {
            throw new CommandException("ERR LIMIT must be positive");
        }
        return limit;
    }

    private static final Command ARLEN = reading("ARLEN", "key")
            .summary("Returns one more than the highest index of an array that has an element.")
            .arity(2)
            .flags(FAST)
            .handler(call -> Indexes.reply(call.reply(), SparseArray.of(call).length()));

    private static final Command ARCOUNT = reading("ARCOUNT", "key")
            .summary("Returns the number of elements in an array.")
            .arity(2)
            .flags(FAST)
            .handler(call -> call.reply().integer(SparseArray.of(call).count()));

    private static final Command ARINFO = reading("ARINFO", "key [FULL]")
            .summary("Returns an array's size, its cursor and how it is stored.")
            .arity(-2)
            .handler(ArrayReadCommands::info);

    /** The fields are Redis's. Here every slice has a slot for each of its positions, which Redis calls dense. */
    private static void info(Call call) {
        boolean isFull = call.count() == 3 && call.is(2, "FULL");
        if (call.count() > 2 && !isFull) {
            throw CommandException.syntax();
        }
        SparseArray array = SparseArray.of(call);
        if (array.count() == 0) {
            throw CommandException.noSuchKey();
        }
        long slices = array.sliceCount();
        Reply reply = call.reply();
        reply.map(isFull ? 12 : 7);
        infoField(reply, "count", array.count());
        infoField(reply, "len", array.length());
        infoField(reply, "next-insert-index", array.nextInsertIndex() == Indexes.LIMIT ? 0 : array.nextInsertIndex());
        infoField(reply, "slices", slices);
        infoField(reply, "directory-size", slices);
        infoField(reply, "super-dir-entries", 0);
        infoField(reply, "slice-size", Slice.SLOTS);
        if (isFull) {
            infoField(reply, "dense-slices", slices);
            infoField(reply, "sparse-slices", 0);
            infoAverage(reply, "avg-dense-size", Slice.SLOTS);
            infoAverage(reply, "avg-dense-fill", (double) array.count() / Slice.SLOTS / (double) slices);
            infoAverage(reply, "avg-sparse-size", 0);
        }
    }

    private static void infoField(Reply reply, String name, long value) {
        reply.bulk(name);
        Indexes.reply(reply, value);
    }

    private static void infoAverage(Reply reply, String name, double value) {
        reply.bulk(name);
        reply.decimal(value);
    }
}
