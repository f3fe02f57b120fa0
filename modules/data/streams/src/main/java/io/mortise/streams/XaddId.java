package io.mortise.streams;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.StreamId;

/**
 * The id that {@code XADD} is asked to give its entry.
 *
 * @param given the parts that the client chose
 */
record XaddId(Choice choice, StreamId given) {
    static final XaddId AUTOMATIC = new XaddId(Choice.NOTHING, StreamId.MIN);

    /** Parses an ID other than the star. */
    static XaddId parse(Bytes argument) {
        int dash = argument.indexOf('-', 0);
        return dash >= 0 && argument.slice(dash, argument.length()).is("-*")
                ? new XaddId(Choice.MILLIS, StreamIds.exact(argument.slice(0, dash)))
                : new XaddId(Choice.ALL, StreamIds.exact(argument));
    }

    boolean isZero() {
        return choice == Choice.ALL && given.equals(StreamId.MIN);
    }

    /** Returns the ID for a new entry. If the clock is behind the last ID, an automatic ID increments the last ID. */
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
