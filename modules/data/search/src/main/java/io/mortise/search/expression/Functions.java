package io.mortise.search.expression;

import static java.util.Objects.requireNonNullElse;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.search.text.GeoPoint;
import io.mortise.search.text.Text;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The functions of expressions. Lengths and offsets of strings count bytes. */
final class Functions {

    /** Nested calls of {@code format} could otherwise double a string at each step. */
    private static final int LONGEST_RESULT = 16 << 20;

    private final String name;
    private final List<Expression> arguments;
    private final Runnable timeoutCheck;

    private Functions(String name, List<Expression> arguments, Runnable timeoutCheck) {
        this.name = name;
        this.arguments = arguments;
        this.timeoutCheck = timeoutCheck;
    }

    /** Returns null if there is no function of that name. */
    static @Nullable Expression call(String name, List<Expression> arguments, Runnable timeoutCheck) {
        return new Functions(name, arguments, timeoutCheck).bind();
    }

    private @Nullable Expression bind() {
        return switch (name) {
            case "abs" -> math(Math::abs);
            case "ceil" -> math(Math::ceil);
            case "floor" -> math(Math::floor);
            case "exp" -> math(Math::exp);
            case "log" -> math(Math::log);
            case "log2" -> math(number -> Math.log(number) / Math.log(2));
            case "sqrt" -> math(Math::sqrt);
            case "lower" -> taking(1, 1, row -> value(0, row) instanceof String text ? Text.lower(text) : null);
            case "upper" ->
                taking(1, 1, row -> value(0, row) instanceof String text ? text.toUpperCase(Locale.ROOT) : null);
            case "strlen" ->
                taking(1, 1, row -> (double) Text.encode(text(0, row)).length());
            case "startswith" -> taking(2, 2, row -> Values.of(text(0, row).startsWith(text(1, row))));
            case "contains" -> taking(2, 2, row -> occurrences(text(0, row), text(1, row)));
            case "substr" ->
                taking(3, 3, row -> substring(Text.encode(text(0, row)), (int) number(1, row), (int) number(2, row)));
            case "format" -> taking(1, Integer.MAX_VALUE, this::format);
            case "split" -> taking(1, 3, row -> split(text(0, row), textOr(1, row, ","), textOr(2, row, " ")));
            case "to_number" -> taking(1, 1, row -> number(0, row));
            case "to_str" -> taking(1, 1, row -> value(0, row) == null ? "" : Values.toText(value(0, row)));
            case "exists" -> taking(1, 1, row -> Values.of(value(0, row) != null));
            case "case" -> taking(3, 3, row -> value(Values.isTrue(value(0, row)) ? 1 : 2, row));
            case "geodistance" -> taking(2, 4, this::distance);
            case "timefmt" ->
                taking(1, 2, row -> Times.format(textOr(1, row, "%FT%TZ"), Values.toNumber(value(0, row))));
            case "parsetime" -> taking(2, 2, row -> Times.parse(text(0, row), text(1, row)));
            case "minute" -> time(time -> time.truncatedTo(ChronoUnit.MINUTES).toEpochSecond());
            case "hour" -> time(time -> time.truncatedTo(ChronoUnit.HOURS).toEpochSecond());
            case "day" -> time(time -> time.truncatedTo(ChronoUnit.DAYS).toEpochSecond());
            case "month" ->
                time(time -> time.truncatedTo(ChronoUnit.DAYS).withDayOfMonth(1).toEpochSecond());
            case "dayofweek" -> time(time -> time.getDayOfWeek().getValue() % 7);
            case "dayofmonth" -> time(ZonedDateTime::getDayOfMonth);
            case "dayofyear" -> time(time -> time.getDayOfYear() - 1);
            case "monthofyear" -> time(time -> time.getMonthValue() - 1);
            case "year" -> time(ZonedDateTime::getYear);
            default -> null;
        };
    }

    private Expression taking(int least, int most, Expression body) {
        if (arguments.size() < least || arguments.size() > most) {
            throw new CommandException("Function '" + name + "' cannot take " + arguments.size() + " arguments");
        }
        return body;
    }

    private Expression math(DoubleUnaryOperator function) {
        return taking(
                1, 1, row -> function.applyAsDouble(requireNonNullElse(Values.toNumber(value(0, row)), Double.NaN)));
    }

    private Expression time(ToDoubleFunction<ZonedDateTime> part) {
        return taking(1, 1, row -> {
            Double seconds = Values.toNumber(value(0, row));
            ZonedDateTime time = seconds == null || seconds < 0 ? null : Times.of(seconds);
            return time == null ? null : part.applyAsDouble(time);
        });
    }

    private @Nullable Object value(int index, @Nullable Object[] row) {
        return arguments.get(index).evaluate(row);
    }

    private double number(int index, @Nullable Object[] row) {
        return Values.requireNumber(value(index, row));
    }

    private String text(int index, @Nullable Object[] row) {
        if (value(index, row) instanceof String text) {
            return text;
        }
        throw new CommandException(
                "Invalid type for argument " + index + " in function '" + name + "': expected a string");
    }

    private String textOr(int index, @Nullable Object[] row, String fallback) {
        return index < arguments.size() ? text(index, row) : fallback;
    }

    /** With a long part, one call of {@link String#indexOf} could take as long as the product of the lengths. */
    private double occurrences(String text, String part) {
        if (part.isEmpty()) {
            return Text.encode(text).length() + 1;
        }
        String start = part.substring(0, Math.min(part.length(), ExpressionParser.LONG_STRING));
        int count = 0;
        for (int found = text.indexOf(start); found >= 0; found = text.indexOf(start, found + 1)) {
            if (start.length() < part.length()) {
                timeoutCheck.run();
            }
            count += text.startsWith(part, found) ? 1 : 0;
        }
        return count;
    }

    /** A negative offset counts from the end. A negative length leaves out that many bytes at the end. */
    private static String substring(Bytes text, int offset, int length) {
        int from = offset < 0 ? text.length() + offset : offset;
        if (from < 0 || from > text.length()) {
            return "";
        }
        long to = length < 0 ? text.length() + length : Math.min((long) from + length, text.length());
        return Text.decode(text.slice(from, (int) Math.max(from, to)));
    }

    private String format(@Nullable Object[] row) {
        String template = text(0, row);
        StringBuilder result = new StringBuilder();
        int used = 1;
        for (int index = 0; index < template.length(); index++) {
            if (template.charAt(index) != '%' || template.startsWith("%%", index)) {
                result.append(template.charAt(index));
                index += template.charAt(index) == '%' ? 1 : 0;
            } else if (template.startsWith("%s", index++) && used < arguments.size()) {
                result.append(Values.toText(requireNonNullElse(value(used++, row), "(null)")));
            } else {
                throw new CommandException("The format has an unknown conversion, or more conversions than arguments");
            }
            if (result.length() > LONGEST_RESULT) {
                throw new CommandException("The result of format is longer than " + LONGEST_RESULT + " characters");
            }
        }
        return result.toString();
    }

    private static List<String> split(String text, String separatorText, String strippedText) {
        BitSet separators = charactersOf(separatorText);
        BitSet stripped = charactersOf(strippedText);
        List<String> parts = new ArrayList<>();
        for (int start = 0, end = 0; end <= text.length(); end++) {
            if (end == text.length() || separators.get(text.charAt(end))) {
                int last = end;
                while (start < last && stripped.get(text.charAt(start))) {
                    start++;
                }
                while (start < last && stripped.get(text.charAt(last - 1))) {
                    last--;
                }
                if (start < last) {
                    parts.add(text.substring(start, last));
                }
                start = end + 1;
            }
        }
        return parts;
    }

    private static BitSet charactersOf(String text) {
        BitSet characters = new BitSet();
        text.chars().forEach(characters::set);
        return characters;
    }

    /** Each of the two points is a string {@code "longitude,latitude"}, or two numbers. */
    private Double distance(@Nullable Object[] row) {
        List<Double> coordinates = new ArrayList<>();
        for (int index = 0; index < arguments.size(); index++) {
            Object value = value(index, row);
            GeoPoint point = value instanceof String text ? GeoPoint.parse(text) : null;
            if (point != null) {
                coordinates.addAll(List.of(point.longitude(), point.latitude()));
            } else {
                coordinates.add(requireNonNullElse(Values.toNumber(value), Double.NaN));
            }
        }
        if (coordinates.size() != 4) {
            return Double.NaN;
        }
        GeoPoint from = new GeoPoint(coordinates.get(0), coordinates.get(1));
        return Math.rint(100 * from.metresTo(coordinates.get(2), coordinates.get(3))) / 100;
    }
}
