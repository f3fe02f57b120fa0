package io.mortise.lists;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;

/** The options and the progress of one {@code LPOS}. Each index is written to the reply as soon as it is found. */
final class LposSearch {

    private final Call call;
    private final Bytes wanted;

    /** The first match to return. 1 is the first from the left, and -1 is the first from the right. */
    private long rank = 1;

    private boolean asArray;
    private long maxFound = 1;
    private long maxVisited = Long.MAX_VALUE;

    private long visited;
    private long matched;
    private long found;

    LposSearch(Call call) {
        this.call = call;
        this.wanted = call.bytes(2);
        for (Options options = call.options(3); options.hasNext(); ) {
            if (options.accept("RANK", 1)) {
                rank = rank(options.next());
            } else if (options.accept("COUNT", 1)) {
                asArray = true;
                maxFound = limit(options.next(), "ERR COUNT can't be negative");
            } else if (options.accept("MAXLEN", 1)) {
                maxVisited = limit(options.next(), "ERR MAXLEN can't be negative");
            } else {
                throw CommandException.syntax();
            }
        }
    }

    void run() {
        ListValue list = call.keyspace().list(call.key(1));
        if (asArray) {
            int begun = call.reply().begin();
            walk(list);
            call.reply().endArray(begun, found);
        } else {
            walk(list);
            if (found == 0) {
                call.reply().nil();
            }
        }
    }

    private void walk(ListValue list) {
        long last = list.size() - 1;
        if (last < 0) {
            return;
        }
        list.visit(rank > 0 ? 0 : last, rank > 0 ? End.RIGHT : End.LEFT, element -> {
            if (element.equals(wanted) && ++matched >= Math.abs(rank)) {
                call.reply().integer(rank > 0 ? visited : last - visited);
                found++;
            }
            return ++visited < maxVisited && found < maxFound;
        });
    }

    private long rank(int position) {
        long given = call.integerIn(position, -Long.MAX_VALUE, Long.MAX_VALUE);
        if (given == 0) {
            throw new CommandException("ERR RANK can't be zero: use 1 to start from the first match,"
                    + " 2 from the second ... or use negative to start from the end of the list");
        }
        return given;
    }

    /** Zero stands for no limit. */
    private long limit(int position, String error) {
        long given = call.integerIn(position, 0, Long.MAX_VALUE, error);
        return given == 0 ? Long.MAX_VALUE : given;
    }
}
