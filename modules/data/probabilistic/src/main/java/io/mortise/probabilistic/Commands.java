package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Reply;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.value.SortedMapValue;
import org.jspecify.annotations.Nullable;

/** What the commands of all five types share. A command's first argument is its key. */
final class Commands {

    private Commands() {}

    /** Starts the declaration of a command that changes its key, and may need memory for that. */
    static Command.Builder write(Family family, String name, String syntax) {
        return family.command(name, syntax)
                .flags(Flag.WRITE, Flag.DENY_OOM)
                .keys(KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.ACCESS, KeyFlag.UPDATE));
    }

    /** Starts the declaration of a command that reads its key. */
    static Command.Builder read(Family family, String name, String syntax) {
        return family.command(name, syntax).flags(Flag.READ_ONLY).keys(KeySpec.at(1, KeyFlag.READ, KeyFlag.ACCESS));
    }

    /** Opens the key, which need not exist. */
    static SortedMapValue open(Call call, DataType type) {
        return call.keyspace().map(call.key(1), type);
    }

    /** Opens the key at the position, or throws the error if it does not exist. */
    static SortedMapValue openExisting(Call call, int position, DataType type, String error) {
        SortedMapValue map = call.keyspace().map(call.key(position), type);
        if (map.isEmpty()) {
            throw new CommandException(error);
        }
        return map;
    }

    /** Opens the key, or returns null if it holds another type. */
    static @Nullable SortedMapValue openUnlessOtherType(Call call, DataType type) {
        try {
            return open(call, type);
        } catch (CommandException e) {
            if (isWrongType(e)) {
                return null;
            }
            throw e;
        }
    }

    static boolean isWrongType(CommandException error) {
        return error.getMessage().startsWith("WRONGTYPE");
    }

    /** Throws the error for a wrong number of arguments, unless the condition holds. */
    static void requireArity(Call call, boolean condition) {
        if (!condition) {
            throw CommandException.wrongArity(call.command());
        }
    }

    /** Returns the first position of the token, from the given position on, or -1. */
    static int find(Call call, int from, String token) {
        for (int position = from; position < call.count(); position++) {
            if (call.is(position, token)) {
                return position;
            }
        }
        return -1;
    }

    /** Returns one character of an argument in upper case, or 0. RedisBloom tells some options apart by one letter. */
    static char letter(Call call, int position, int index) {
        Bytes argument = call.bytes(position);
        return index < argument.length() ? Character.toUpperCase((char) argument.at(index)) : 0;
    }

    /**
     * Throws an error unless arrays of those sizes may be stored. Each array is one string in an RDB file, so it has a
     * string's limit. Sizes are doubles, because they are products of a client's numbers.
     */
    static void requireRoom(Call call, double... sizes) {
        long total = 0;
        for (double size : sizes) {
            if (!(size <= call.maxStringLength())) {
                throw new CommandException("ERR the filter or sketch would be larger than proto-max-bulk-len");
            }
            total += (long) size;
        }
        call.keyspace().requireRoom(total);
    }

    /** Writes one field of an {@code INFO} command's map. */
    static void field(Reply reply, String label, long value) {
        reply.status(label);
        reply.integer(value);
    }
}
