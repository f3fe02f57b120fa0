package io.mortise.search.expression;

import io.mortise.api.command.CommandException;
import io.mortise.search.text.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Converts and compares values. */
public final class Values {

    /** A total order for sorting: numbers, then strings, then lists, then null. */
    public static final Comparator<@Nullable Object> ORDER = Values::order;

    private Values() {}

    /** Returns null for a value that is neither a number nor the text of one. The empty string is 0. */
    public static @Nullable Double toNumber(@Nullable Object value) {
        if (value instanceof String text) {
            double parsed = text.isEmpty() ? 0 : Text.number(text);
            return Double.isNaN(parsed) ? null : parsed;
        }
        return value instanceof Double number ? number : null;
    }

    public static String toText(@Nullable Object value) {
        return value instanceof Double number ? Text.format(number) : String.valueOf(value);
    }

    public static boolean isTrue(@Nullable Object value) {
        if (value instanceof Double number) {
            return number != 0;
        }
        return value instanceof String text ? !text.isEmpty() : value instanceof List<?> list && !list.isEmpty();
    }

    /** Orders in that direction, with missing values last in both. */
    public static int compare(@Nullable Object one, @Nullable Object other, boolean descending) {
        return descending && one != null && other != null ? order(other, one) : order(one, other);
    }

    /** About how many bytes of memory the value takes. */
    public static long weight(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return 32 + list.stream().mapToLong(Values::weight).sum();
        }
        return value instanceof String text ? 48 + text.length() : 24;
    }

    static Double of(boolean truth) {
        return truth ? 1.0 : 0.0;
    }

    static double requireNumber(@Nullable Object value) {
        Double number = toNumber(value);
        if (number == null) {
            throw new CommandException("Could not convert value to a number: " + Text.excerpt(toText(value)));
        }
        return number;
    }

    static boolean areEqual(@Nullable Object one, @Nullable Object other) {
        if (one instanceof Double || other instanceof Double) {
            Double left = toNumber(one);
            Double right = toNumber(other);
            return left != null && right != null && left.doubleValue() == right.doubleValue();
        }
        return Objects.equals(one, other);
    }

    /** Compares as {@code <} does: as numbers if either is one. Null is below everything. */
    static int compareOperands(@Nullable Object one, @Nullable Object other) {
        if (one == null || other == null) {
            return Boolean.compare(one != null, other != null);
        }
        return one instanceof Double || other instanceof Double
                ? order(requireNumber(one), requireNumber(other))
                : order(one, other);
    }

    private static int order(@Nullable Object one, @Nullable Object other) {
        if (one instanceof Double left && other instanceof Double right) {
            return Double.compare(left + 0.0, right + 0.0); // The sum turns -0 into 0.
        }
        return rank(one) != rank(other) ? rank(one) - rank(other) : toText(one).compareTo(toText(other));
    }

    private static int rank(@Nullable Object value) {
        return value == null ? 3 : value instanceof Double ? 0 : value instanceof String ? 1 : 2;
    }
}
