package io.mortise.lists;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;

/** Parses the end of a list that a request names, and raises the events for pushes and pops. */
final class ListEnds {
    private ListEnds() {}

    /** Parses {@code LEFT} or {@code RIGHT}, or throws a syntax error. */
    static End read(Arguments arguments, int position) {
        return read(arguments, position, "LEFT", "RIGHT");
    }

    /** Parses one of two tokens for the ends, or throws a syntax error. */
    static End read(Arguments arguments, int position, String left, String right) {
        if (arguments.is(position, left)) {
            return End.LEFT;
        }
        if (arguments.is(position, right)) {
            return End.RIGHT;
        }
        throw CommandException.syntax();
    }

    /**
     * Replies with the element and then pops it. In that order, the element is not lost if the reply does not fit in
     * memory.
     */
    static Bytes replyAndPop(Call call, ListValue list, End end) {
        call.reply().bulk(list.get(end == End.LEFT ? 0 : list.size() - 1));
        return list.pop(end);
    }

    static void announcePush(Call call, Key key, End end) {
        call.keyspace().announce(key, EventClass.LIST, end == End.LEFT ? "lpush" : "rpush");
    }

    static void announcePop(Call call, Key key, End end) {
        call.keyspace().announce(key, EventClass.LIST, end == End.LEFT ? "lpop" : "rpop");
    }
}
