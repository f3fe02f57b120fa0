package io.mortise.sortedsets;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.SortedSetValue;

/** One end of a range of scores or names. */
@FunctionalInterface
interface Bound {
    /** How many members lie below the point where this bound, as a range's lower or upper end, cuts the set. */
    long cut(SortedSetValue set, boolean upper);

    static Bound ofScore(Bytes word) {
        boolean excluded = !word.isEmpty() && word.at(0) == '(';
        double score = parseLeniently(beforeNul(word.slice(excluded ? 1 : 0, word.length())));
        if (Double.isNaN(score)) {
            throw new CommandException("ERR min or max is not a float");
        }
        return (set, upper) -> set.countBelow(score, upper != excluded);
    }

    static Bound ofName(Bytes word) {
        if (!word.isEmpty() && (word.at(0) == '[' || word.at(0) == '(')) {
            boolean excluded = word.at(0) == '(';
            Bytes name = word.slice(1, word.length());
            return (set, upper) -> set.countBelow(name, upper != excluded);
        }
        if (beforeNul(word).is("-")) {
            return (set, upper) -> 0;
        }
        if (beforeNul(word).is("+")) {
            return (set, upper) -> set.size();
        }
        throw new CommandException("ERR min or max not valid string range item");
    }

    /** Unlike a stored score, a bound may be empty, which is 0, start with white space, or be out of range. */
    private static double parseLeniently(Bytes text) {
        int start = 0;
        while (start < text.length() && " \t\n\013\f\r".indexOf(text.at(start)) >= 0) {
            start++;
        }
        return text.isEmpty() ? 0 : Doubles.parseSaturating(text.slice(start, text.length()));
    }

    /** Redis reads these words as C strings. */
    private static Bytes beforeNul(Bytes word) {
        int nul = word.indexOf(0, 0);
        return nul < 0 ? word : word.slice(0, nul);
    }
}
