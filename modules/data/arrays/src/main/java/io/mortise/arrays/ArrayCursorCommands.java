package io.mortise.arrays;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.KeyFlag.UPDATE;
import static io.mortise.arrays.ArrayReadCommands.reading;
import static io.mortise.arrays.ArrayWriteCommands.finish;
import static io.mortise.arrays.ArrayWriteCommands.valuesFrom;
import static io.mortise.arrays.ArrayWriteCommands.writing;
import static io.mortise.arrays.Indexes.isBelow;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The commands that use an array's cursor, which is the index of its next insertion. */
final class ArrayCursorCommands {

    private ArrayCursorCommands() {}

    static List<Command> commands() {
        return List.of(ARINSERT, ARRING, ARNEXT, ARSEEK, ARLASTITEMS);
    }

    private static final Command ARINSERT = writing("ARINSERT", "key value...", UPDATE)
            .summary("Writes values at an array's cursor, moves it on, and returns the last index written.")
            .arity(-3)
            .flags(DENY_OOM, FAST)
            .handler(ArrayCursorCommands::insert);

    private static void insert(Call call) {
        SparseArray array = SparseArray.of(call);
        if (!Indexes.haveRoom(array.nextInsertIndex(), call.count() - 2)) {
            throw new CommandException("ERR insert index overflow");
        }
        writeAt(array, array.nextInsertIndex(), valuesFrom(call, 2));
        finish(call, array);
        Indexes.reply(call.reply(), array.nextInsertIndex() - 1);
    }

    private static void writeAt(SparseArray array, long index, List<Bytes> values) {
        array.set(index, values);
        array.setNextInsertIndex(index + values.size());
    }

    private static final Command ARRING = writing("ARRING", "key size:integer value...", UPDATE)
            .summary("Writes values into an array as into a ring buffer, and returns the last index written.")
            .arity(-4)
            .flags(DENY_OOM)
            .handler(ArrayCursorCommands::ring);

    private static void ring(Call call) {
        long size = call.integer(2, "ERR invalid size");
        if (size <= 0) {
            throw new CommandException("ERR size must be positive");
        }
        SparseArray array = SparseArray.of(call);
        boolean hasWrapped = array.nextInsertIndex() != 0 && isBelow(array.nextInsertIndex(), array.length());
        if (isBelow(size, array.length()) || (size != array.length() && hasWrapped)) {
            call.requireRoom(array.count(), call.keyspace().bytesUsed(call.key(1)));
            unwind(array, size);
        }
        List<Bytes> values = valuesFrom(call, 3);
        for (int done = 0, part; done < values.size(); done += part) {
            long index = Long.remainderUnsigned(array.nextInsertIndex(), size);
            part = (int) Math.min(values.size() - done, size - index);
            writeAt(array, index, part == values.size() ? values : values.subList(done, done + part));
        }
        finish(call, array);
        call.reply().integer(array.nextInsertIndex() - 1);
    }

    /** Prepares a ring for another size. It keeps the newest elements back to the first gap, with the oldest at index 0. */
    private static void unwind(SparseArray array, long size) {
        long length = array.length();
        long most = Indexes.min(size, length);
        long index = Long.remainderUnsigned(newestIndex(array), length);
        List<Bytes> kept = new ArrayList<>();
        for (Bytes value; kept.size() < most && (value = array.get(index)) != null; ) {
            kept.add(value.copy());
            index = (index == 0 ? length : index) - 1;
        }
        Collections.reverse(kept);
        array.delete(0, length - 1);
        writeAt(array, 0, kept);
    }

    /** The index before the cursor, or the last one if the cursor is at the start. */
    private static long newestIndex(SparseArray array) {
        return (array.nextInsertIndex() == 0 ? array.length() : array.nextInsertIndex()) - 1;
    }

    private static final Command ARNEXT = reading("ARNEXT", "key")
            .summary("Returns an array's cursor, or null if it has passed the highest index.")
            .arity(2)
            .flags(FAST)
            .handler(call -> {
                long next = SparseArray.of(call).nextInsertIndex();
                if (next == Indexes.LIMIT) {
                    call.reply().nil();
                } else {
                    Indexes.reply(call.reply(), next);
                }
            });

    private static final Command ARSEEK = writing("ARSEEK", "key index:integer", UPDATE)
            .summary("Moves an array's cursor, and returns whether the key exists.")
            .arity(3)
            .flags(FAST)
            .handler(call -> {
                long index = Indexes.parseUpToLimit(call, 2);
                SparseArray array = SparseArray.of(call);
                if (array.count() > 0) {
                    array.setNextInsertIndex(index);
                    finish(call, array);
                }
                call.reply().oneOrZero(array.count() > 0);
            });

    private static final Command ARLASTITEMS = reading("ARLASTITEMS", "key count:integer [REV]")
            .summary("Returns the positions before an array's cursor, oldest first, wrapping around as a ring does.")
            .arity(-3)
            .handler(ArrayCursorCommands::lastItems);

    private static void lastItems(Call call) {
        long asked = call.integer(2, "ERR invalid COUNT");
        Reply reply = call.reply();
        if (asked <= 0) {
            reply.array(0);
            return;
        }
        if (call.count() > 4) {
            throw CommandException.wrongArity(call.command());
        }
        boolean isReversed = call.count() == 4;
        if (isReversed && !call.is(3, "REV")) {
            throw CommandException.syntax();
        }
        SparseArray array = SparseArray.of(call);
        long count = Math.min(asked, array.count());
        long newest = newestIndex(array);
        long beforeCursor = Indexes.min(count, newest + 1);
        reply.array(count);
        if (isReversed) {
            writeRun(reply, array, newest, beforeCursor, true);
        }
        writeRun(reply, array, array.length() - 1, count - beforeCursor, isReversed);
        if (!isReversed) {
            writeRun(reply, array, newest, beforeCursor, false);
        }
    }

    /** Writes that many positions, up to the last one. */
    private static void writeRun(Reply reply, SparseArray array, long last, long count, boolean isReversed) {
        long first = last - count + 1;
        if (count > 0) {
            ArrayReadCommands.writePositions(reply, array, isReversed ? last : first, isReversed ? first : last);
        }
    }
}
