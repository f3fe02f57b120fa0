package io.mortise.streams;

import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.value.StreamId;
import java.util.List;

/** The place of the IDs in a request's {@code IDS numids id...}. They are parsed only after all options. */
record IdList(int position, int count) {
    static final String SYNTAX = "<IDS numids:integer id...>";

    /** Consumes that many IDs. */
    static IdList read(Options options, long count, String tooFewError) {
        if (count > options.remaining()) {
            throw new CommandException(tooFewError);
        }
        IdList list = new IdList(options.position(), (int) count);
        for (int skipped = 0; skipped < count; skipped++) {
            options.next();
        }
        return list;
    }

    List<StreamId> parse(Call call) {
        return StreamIds.list(call, position, count);
    }
}
