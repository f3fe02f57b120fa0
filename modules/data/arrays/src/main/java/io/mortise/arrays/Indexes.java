package io.mortise.arrays;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Reply;

/** Parses, compares and replies with unsigned indexes. */
final class Indexes {

    /** One more than the highest index. */
    static final long LIMIT = -1;

    private static final int MAX_TEXT_LENGTH = 64;

    private Indexes() {}

    static long parse(Arguments arguments, int position) {
        long index = parseUpToLimit(arguments, position);
        if (index == LIMIT) {
            throw invalid();
        }
        return index;
    }

    /** Parses every {@code step}th argument from the position on. */
    static long[] parseAll(Arguments arguments, int position, int step) {
        long[] indexes = new long[(arguments.count() - position + step - 1) / step];
        for (int next = 0; next < indexes.length; next++) {
            indexes[next] = parse(arguments, position + next * step);
        }
        return indexes;
    }

    /** As in Redis, leading spaces, a plus sign and leading zeros are allowed. */
    static long parseUpToLimit(Arguments arguments, int position) {
        Bytes text = arguments.bytes(position);
        long index = parsePlain(text);
        if (index >= 0) {
            return index;
        }
        String digits = text.length() <= MAX_TEXT_LENGTH ? text.toString() : "";
        if (!digits.matches("\\s*(\\+?\\d+|-0+)")) {
            throw invalid();
        }
        try {
            return Long.parseUnsignedLong(digits.strip().replace('-', '+'));
        } catch (NumberFormatException tooLarge) {
            throw invalid();
        }
    }

    /** The value of an index that has only digits and is below 2^63, or else a negative number. */
    static long parsePlain(Bytes text) {
        int zeros = 0;
        while (zeros < text.length() - 1 && text.at(zeros) == '0') {
            zeros++;
        }
        return Numbers.parseOr(zeros == 0 ? text : text.slice(zeros, text.length()), -1);
    }

    static boolean isBelow(long index, long other) {
        return Long.compareUnsigned(index, other) < 0;
    }

    static long min(long index, long other) {
        return isBelow(index, other) ? index : other;
    }

    static long max(long index, long other) {
        return isBelow(index, other) ? other : index;
    }

    /** Whether that many elements fit from the index on. */
    static boolean haveRoom(long index, int count) {
        return !isBelow(LIMIT - index, count);
    }

    static void reply(Reply reply, long index) {
        if (index >= 0) {
            reply.integer(index);
        } else {
            reply.bigNumber(Bytes.of(Long.toUnsignedString(index)));
        }
    }

    private static CommandException invalid() {
        return new CommandException("ERR invalid array index");
    }
}
