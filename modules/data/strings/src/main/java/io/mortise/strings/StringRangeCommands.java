package io.mortise.strings;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.INSERT;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.value.StringValue;
import java.util.List;

/** The commands that measure a string, or read or write a part of it. */
final class StringRangeCommands {

    private StringRangeCommands() {}

    static List<Command> commands() {
        return List.of(STRLEN, GETRANGE, SUBSTR, APPEND, SETRANGE);
    }

    private static final Command STRLEN = Family.STRING
            .command("STRLEN", "key")
            .summary("Returns the length of a string in bytes.")
            .arity(2)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ))
            .handler(call -> call.reply().integer(string(call).size()));

    private static final Command GETRANGE =
            rangeReader("GETRANGE", "Returns the bytes between two offsets, both included.");

    private static final Command SUBSTR = rangeReader("SUBSTR", "The older name of GETRANGE.");

    private static Command rangeReader(String name, String summary) {
        return Family.STRING
                .command(name, "key start:integer end:integer")
                .summary(summary)
                .arity(4)
                .flags(READ_ONLY)
                .keys(KeySpec.at(1, READ, ACCESS))
                .handler(StringRangeCommands::getRange);
    }

    /** Unlike in {@code LRANGE}, an end index before the start of the string still selects the first byte. */
    private static void getRange(Call call) {
        long start = call.integer(2);
        long end = call.integer(3);
        StringValue string = string(call);
        long size = string.size();
        long first = start < 0 ? Math.max(size + start, 0) : start;
        long last = Math.min(end < 0 ? Math.max(size + end, 0) : end, size - 1);
        boolean empty = first > last || (start < 0 && start > end);
        call.reply().bulk(empty ? Bytes.EMPTY : string.read((int) first, (int) (last - first + 1)));
    }

    private static final Command APPEND = Family.STRING
            .command("APPEND", "key value")
            .summary("Adds bytes to the end of a string, and returns its new length.")
            .arity(3)
            .flags(WRITE, DENY_OOM, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, INSERT))
            .handler(StringRangeCommands::append);

    private static void append(Call call) {
        StringValue string = string(call);
        write(call, string, string.size(), call.bytes(2));
        call.reply().integer(string.size());
    }

    private static final Command SETRANGE = Family.STRING
            .command("SETRANGE", "key offset:integer value")
            .summary("Overwrites a string from an offset, padding it with zero bytes, and returns its new length.")
            .arity(4)
            .flags(WRITE, DENY_OOM, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .handler(StringRangeCommands::setRange);

    private static void setRange(Call call) {
        long offset = call.integer(2);
        if (offset < 0) {
            throw new CommandException("ERR offset is out of range");
        }
        StringValue string = string(call);
        if (!call.bytes(3).isEmpty()) {
            write(call, string, offset, call.bytes(3));
        }
        call.reply().integer(string.size());
    }

    private static void write(Call call, StringValue string, long offset, Bytes bytes) {
        if (offset > call.maxStringLength() - bytes.length()) {
            throw new CommandException("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
        }
        string.write((int) offset, bytes);
    }

    private static StringValue string(Call call) {
        return call.keyspace().string(call.key(1));
    }
}
