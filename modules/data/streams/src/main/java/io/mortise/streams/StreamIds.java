package io.mortise.streams;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads entry ids in the forms that commands accept. */
final class StreamIds {
    private static final int MAX_LENGTH = 127;
    private static final Pattern LOOSE_NUMBER = Pattern.compile("\\s*([+-]?)([0-9]+)");

    private StreamIds() {}

    /** An id, whose sequence number is 0 if it is left out. */
    static StreamId exact(Bytes argument) {
        return parse(argument, 0);
    }

    /** Like {@link #exact}, but returns null for an invalid ID. */
    static @Nullable StreamId exactOrNull(Bytes argument) {
        try {
            return exact(argument);
        } catch (CommandException notAnId) {
            return null;
        }
    }

    /** An id, {@code -} or {@code +}. */
    static StreamId bound(Bytes argument, long missingSequence) {
        if (argument.is("-")) {
            return StreamId.MIN;
        }
        return argument.is("+") ? StreamId.MAX : parse(argument, missingSequence);
    }

    /** Parses the start of a range into its lowest ID. A leading {@code (} excludes the given ID. */
    static StreamId start(Bytes argument) {
        if (!isExclusive(argument)) {
            return bound(argument, 0);
        }
        StreamId id = parse(argument.slice(1, argument.length()), 0);
        if (id.equals(StreamId.MAX)) {
            throw new CommandException("ERR invalid start ID for the interval");
        }
        return id.next();
    }

    /** Parses the end of a range into its highest ID. */
    static StreamId end(Bytes argument) {
        if (!isExclusive(argument)) {
            return bound(argument, -1);
        }
        StreamId id = parse(argument.slice(1, argument.length()), -1);
        if (id.equals(StreamId.MIN)) {
            throw new CommandException("ERR invalid end ID for the interval");
        }
        return id.previous();
    }

    /** Parses that many IDs from the position on. */
    static List<StreamId> list(Call call, int position, int count) {
        List<StreamId> ids = new ArrayList<>(count);
        for (int next = position; next < position + count; next++) {
            ids.add(exact(call.bytes(next)));
        }
        return ids;
    }

    /**
     * Validates all IDs from the position on, and then applies the action to each. Returns how often the action
     * returned true.
     */
    static long countFrom(Call call, int position, Predicate<StreamId> action) {
        long counted = 0;
        for (StreamId id : list(call, position, call.count() - position)) {
            counted += action.test(id) ? 1 : 0;
        }
        return counted;
    }

    /** The id of the newest entry, or {@link StreamId#MIN} if there is none. */
    static StreamId newest(StreamValue stream) {
        StreamId[] found = {StreamId.MIN};
        stream.visit(StreamId.MIN, StreamId.MAX, true, 1, (id, fields) -> found[0] = id);
        return found[0];
    }

    private static boolean isExclusive(Bytes argument) {
        return argument.length() > 1 && argument.at(0) == '(';
    }

    private static StreamId parse(Bytes argument, long missingSequence) {
        if (argument.length() > MAX_LENGTH) {
            throw invalid();
        }
        int zero = argument.indexOf(0, 0);
        if (zero >= 0) {
            return parse(argument.slice(0, zero), missingSequence); // Redis reads no further.
        }
        int dash = argument.indexOf('-', 0);
        return dash < 0
                ? new StreamId(number(argument), missingSequence)
                : new StreamId(number(argument.slice(0, dash)), number(argument.slice(dash + 1, argument.length())));
    }

    /** As in Redis, a number that is not canonical may have leading spaces, zeros and a sign. */
    private static long number(Bytes digits) {
        long canonical = Numbers.parseOr(digits, -1);
        if (canonical >= 0) {
            return canonical;
        }
        Matcher loose = LOOSE_NUMBER.matcher(digits.toString());
        if (Numbers.isInteger(digits) || !loose.matches()) {
            throw invalid();
        }
        try {
            long magnitude = Long.parseUnsignedLong(loose.group(2));
            return loose.group(1).equals("-") ? -magnitude : magnitude;
        } catch (NumberFormatException tooLarge) {
            throw invalid();
        }
    }

    private static CommandException invalid() {
        return new CommandException("ERR Invalid stream ID specified as stream command argument");
    }
}
