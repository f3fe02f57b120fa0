package io.mortise.search.expression;

import io.mortise.api.command.CommandException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Formats and parses Unix times in UTC, with the conversions of C's {@code strftime}. */
final class Times {

    /** The start of the year 10000. */
    private static final double LAST_SECOND = 253_402_300_800.0;

    private Times() {}

    static @Nullable ZonedDateTime of(double seconds) {
        return Math.abs(seconds) < LAST_SECOND
                ? Instant.ofEpochSecond((long) seconds).atZone(ZoneOffset.UTC)
                : null;
    }

    static @Nullable String format(String format, @Nullable Double seconds) {
        ZonedDateTime time = seconds == null ? null : of(seconds);
        return time == null || format.isEmpty()
                ? null
                : formatter(format, false).format(time);
    }

    /** Parts that the format lacks are those of 1900-01-00 00:00:00, as in C. Text after the format's end is ignored. */
    static @Nullable Double parse(String text, String format) {
        TemporalAccessor parsed = formatter(format, true).parseUnresolved(text, new ParsePosition(0));
        if (parsed == null) {
            return null;
        }
        try {
            long hour = part(
                    parsed,
                    ChronoField.HOUR_OF_DAY,
                    part(parsed, ChronoField.CLOCK_HOUR_OF_AMPM, 0) % 12
                            + 12 * part(parsed, ChronoField.AMPM_OF_DAY, 0));
            long seconds = LocalDateTime.of(
                            (int) part(parsed, ChronoField.YEAR, 1900),
                            (int) part(parsed, ChronoField.MONTH_OF_YEAR, 1),
                            1,
                            (int) hour,
                            (int) part(parsed, ChronoField.MINUTE_OF_HOUR, 0),
                            (int) part(parsed, ChronoField.SECOND_OF_MINUTE, 0))
                    .plusDays(part(parsed, ChronoField.DAY_OF_MONTH, part(parsed, ChronoField.DAY_OF_YEAR, 0)) - 1)
                    .toEpochSecond(ZoneOffset.UTC);
            return (double)
                    part(parsed, ChronoField.INSTANT_SECONDS, seconds - part(parsed, ChronoField.OFFSET_SECONDS, 0));
        } catch (DateTimeException outOfRange) {
            return null;
        }
    }

    private static long part(TemporalAccessor parsed, ChronoField field, long fallback) {
        return parsed.isSupported(field) ? parsed.getLong(field) : fallback;
    }

    private static DateTimeFormatter formatter(String format, boolean lenient) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
        if (lenient) {
            builder.parseLenient().parseCaseInsensitive();
        }
        for (int index = 0; index < format.length(); index++) {
            if (format.charAt(index) != '%' || index + 1 == format.length()) {
                builder.appendLiteral(format.charAt(index));
            } else if (format.charAt(++index) == 's') {
                builder.appendValue(ChronoField.INSTANT_SECONDS);
            } else {
                builder.appendPattern(pattern(format.charAt(index)));
            }
        }
        return builder.toFormatter(Locale.US);
    }

    private static String pattern(char conversion) {
        return switch (conversion) {
            case 'Y' -> "uuuu";
            case 'y' -> "uu";
            case 'm' -> "MM";
            case 'd' -> "dd";
            case 'e' -> "ppd";
            case 'j' -> "DDD";
            case 'H' -> "HH";
            case 'I' -> "hh";
            case 'M' -> "mm";
            case 'S' -> "ss";
            case 'p' -> "a";
            case 'a' -> "EEE";
            case 'A' -> "EEEE";
            case 'b', 'h' -> "MMM";
            case 'B' -> "MMMM";
            case 'F' -> "uuuu-MM-dd";
            case 'D' -> "MM/dd/uu";
            case 'T' -> "HH:mm:ss";
            case 'R' -> "HH:mm";
            case 'z' -> "xx";
            case 'Z' -> "'UTC'";
            case '%' -> "'%'";
            default -> throw new CommandException("The time conversion %" + conversion + " is not supported");
        };
    }
}
