package io.mortise.sortedsets;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.SortedSetValue;

/** The lower or upper bound of a range by score, or of a lexicographic range. */
@FunctionalInterface
interface RangeBound {
    /** Converts the bound to a rank: the number of members below it, when it is used as a lower or an upper bound. */
    long toRank(SortedSetValue set, boolean upper);

    static RangeBound ofScore(Bytes argument) {
        boolean excluded = !argument.isEmpty() && argument.at(0) == '(';
        double score = parseLeniently(beforeNul(argument.slice(excluded ? 1 : 0, argument.length())));
        if (Double.isNaN(score)) {
            throw new CommandException("ERR min or max is not a float");
        }
        return (set, upper) -> set.countBelow(score, upper != excluded);
    }

    static RangeBound ofLex(Bytes argument) {
        if (!argument.isEmpty() && (argument.at(0) == '[' || argument.at(0) == '(')) {
            boolean excluded = argument.at(0) == '(';
            Bytes name = argument.slice(1, argument.length());
            return (set, upper) -> set.countBelow(name, upper != excluded);
        }
        if (beforeNul(argument).is("-")) {
            return (set, upper) -> 0;
        }
        if (beforeNul(argument).is("+")) {
            return (set, upper) -> set.size();
        }
        throw new CommandException("ERR min or max not valid string range item");
    }

    /** Unlike a stored score, a bound may start with white space or overflow. An empty bound means 0. */
    private static double parseLeniently(Bytes text) {
        int start = 0;
        while (start < text.length() && " \t\n\013\f\r".indexOf(text.at(start)) >= 0) {
            start++;
        }
        return text.isEmpty() ? 0 : Doubles.parseSaturating(text.slice(start, text.length()));
    }

    /** Redis reads these arguments as C strings, which end at a zero byte. */
    private static Bytes beforeNul(Bytes argument) {
        int nul = argument.indexOf(0, 0);
        return nul < 0 ? argument : argument.slice(0, nul);
    }
}
