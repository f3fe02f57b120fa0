package io.mortise.streams;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.StreamId;

/**
 * The id that {@code XADD} is asked to give its entry.
 *
 * @param given the parts that the client chose
 */
record NewId(Choice choice, StreamId given) {
    private static final NewId AUTOMATIC = new NewId(Choice.NOTHING, StreamId.MIN);

    static NewId parse(Bytes word) {
        if (word.is("*")) {
            return AUTOMATIC;
        }
        int dash = word.indexOf('-', 0);
        return dash >= 0 && word.slice(dash, word.length()).is("-*")
                ? new NewId(Choice.MILLIS, Ids.exact(word.slice(0, dash)))
                : new NewId(Choice.ALL, Ids.exact(word));
    }

    boolean isZero() {
        return choice == Choice.ALL && given.equals(StreamId.MIN);
    }

    /** The id to add after the last one. While the clock is behind that, automatic ids count on from it. */
    StreamId after(StreamId last, long now) {
        if (last.equals(StreamId.MAX)) {
            throw new CommandException("ERR The stream has exhausted the last possible ID, unable to add more items");
        }
        StreamId id = switch (choice) {
            case NOTHING -> Long.compareUnsigned(now, last.millis()) > 0 ? new StreamId(now, 0) : last.next();
            case MILLIS -> given.millis() == last.millis() ? new StreamId(last.millis(), last.sequence() + 1) : given;
            case ALL -> given;
        };
        if (!id.isAfter(last)) {
            throw new CommandException(
                    "ERR The ID specified in XADD is equal or smaller than the target stream top item");
        }
        return id;
    }

    /** How much of the id the client chose. */
    enum Choice {
        NOTHING,
        MILLIS,
        ALL
    }
}
