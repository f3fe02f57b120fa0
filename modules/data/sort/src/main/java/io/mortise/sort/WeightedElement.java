package io.mortise.sort;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.command.CommandException;
import org.jspecify.annotations.Nullable;

/** An element with its sort key. The numbers are compared first and then the texts. A null text sorts first. */
record WeightedElement(
        Bytes element, double number, @Nullable Bytes text) implements Comparable<WeightedElement> {
    static WeightedElement byText(Bytes element, @Nullable Bytes weight) {
        return new WeightedElement(element, 0, weight);
    }

    /** A missing weight counts as 0. Elements with equal weights are compared by their bytes. */
    static WeightedElement byNumber(Bytes element, @Nullable Bytes weight) {
        return new WeightedElement(element, weight == null ? 0 : parse(weight), element);
    }

    @Override
    public int compareTo(WeightedElement other) {
        if (number != other.number) {
            return number < other.number ? -1 : 1;
        }
        if (text == null || other.text == null) {
            return Boolean.compare(text != null, other.text != null);
        }
        return text.compareTo(other.text);
    }

    /** Redis reads a weight as a C string: it ends at a zero byte, may start with spaces, and is 0 if empty. */
    private static double parse(Bytes weight) {
        int zero = weight.indexOf(0, 0);
        int end = zero < 0 ? weight.length() : zero;
        int start = 0;
        while (start < end && isSpace(weight.at(start))) {
            start++;
        }
        double number = end == 0 ? 0 : Doubles.parse(weight.slice(start, end));
        if (Double.isNaN(number) || (number != 0 && Math.abs(number) < Double.MIN_NORMAL)) {
            throw new CommandException("ERR One or more scores can't be converted into double");
        }
        return number;
    }

    private static boolean isSpace(byte character) {
        return character == ' ' || (character >= '\t' && character <= '\r');
    }
}
