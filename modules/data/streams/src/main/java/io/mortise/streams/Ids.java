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
final class Ids {
    private static final int MAX_LENGTH = 127;
    private static final Pattern LOOSE_NUMBER = Pattern.compile("\\s*([+-]?)([0-9]+)");

    private Ids() {}

    /** An id, whose sequence number is 0 if it is left out. */
    static StreamId exact(Bytes word) {
        return parse(word, 0);
    }

    /** Like {@link #exact}, but null for a word that is no id. */
    static @Nullable StreamId exactOrNull(Bytes word) {
        try {
            return exact(word);
        } catch (CommandException notAnId) {
            return null;
        }
    }

    /** An id, {@code -} or {@code +}. */
    static StreamId bound(Bytes word, long missingSequence) {
        if (word.is("-")) {
            return StreamId.MIN;
        }
        return word.is("+") ? StreamId.MAX : parse(word, missingSequence);
    }

    /** The lowest id of a range that starts at the word; {@code (} excludes the id itself. */
    static StreamId start(Bytes word) {
        if (!isExclusive(word)) {
            return bound(word, 0);
        }
        StreamId id = parse(word.slice(1, word.length()), 0);
        if (id.equals(StreamId.MAX)) {
            throw new CommandException("ERR invalid start ID for the interval");
        }
        return id.next();
    }

    /** The highest id of a range that ends at the word. */
    static StreamId end(Bytes word) {
        if (!isExclusive(word)) {
            return bound(word, -1);
        }
        StreamId id = parse(word.slice(1, word.length()), -1);
        if (id.equals(StreamId.MIN)) {
            throw new CommandException("ERR invalid end ID for the interval");
        }
        return id.previous();
    }

    /** Applies the action to each id from the position on, once all are known to be valid, and counts its successes. */
    static long countFrom(Call call, int position, Predicate<StreamId> action) {
        List<StreamId> ids = new ArrayList<>();
        for (int next = position; next < call.count(); next++) {
            ids.add(exact(call.bytes(next)));
        }
        long counted = 0;
        for (StreamId id : ids) {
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

    private static boolean isExclusive(Bytes word) {
        return word.length() > 1 && word.at(0) == '(';
    }

    private static StreamId parse(Bytes word, long missingSequence) {
        if (word.length() > MAX_LENGTH) {
            throw invalid();
        }
        int zero = word.indexOf(0, 0);
        if (zero >= 0) {
            return parse(word.slice(0, zero), missingSequence); // Redis reads no further.
        }
        int dash = word.indexOf('-', 0);
        return dash < 0
                ? new StreamId(number(word), missingSequence)
                : new StreamId(number(word.slice(0, dash)), number(word.slice(dash + 1, word.length())));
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
