package io.mortise.lua.number;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a number: decimal, hexadecimal, {@code inf} or {@code nan}, with a sign, and with white space around it. */
public final class NumberParser {
    /** A double holds an integer of this many digits exactly, so dividing it by a power of ten rounds correctly. */
    private static final int EXACT_DIGITS = 15;

    private static final Pattern DECIMAL = Pattern.compile("(\\d++\\.?+\\d*+|\\.\\d++)(e[+-]?+\\d++)?+");
    private static final Pattern HEXADECIMAL =
            Pattern.compile("0x(\\p{XDigit}++\\.?+\\p{XDigit}*+|\\.\\p{XDigit}++)(p[+-]?+\\d++)?+");
    private static final Pattern NOT_A_NUMBER = Pattern.compile("nan(\\(\\w*+\\))?");

    private NumberParser() {}

    /** Returns null if the text is no number. As in C, a zero byte ends the text. */
    public static @Nullable Double parse(byte[] text) {
        double simple = parseShortDecimal(text);
        if (!Double.isNaN(simple)) {
            return simple;
        }
        String trimmed = trim(text);
        String unsigned = withoutSign(trimmed);
        Double magnitude = unsigned.isEmpty() ? null : parseUnsigned(unsigned);
        return magnitude == null ? null : Double.valueOf(trimmed.startsWith("-") ? -magnitude : magnitude);
    }

    /**
     * Reads an integer in a base from 2 to 36, or returns null. It has 64 bits without a sign: a negative one wraps
     * around, and one that is too large becomes the largest.
     */
    public static @Nullable Double parseInteger(byte[] text, int base) {
        String trimmed = trim(text);
        String digits = withoutSign(trimmed);
        int start = base == 16 && digits.startsWith("0x") ? 2 : 0;
        long value = 0;
        boolean overflowed = false;
        for (int index = start; index < digits.length(); index++) {
            int digit = Character.digit(digits.charAt(index), base);
            if (digit < 0) {
                return null;
            }
            overflowed = overflowed || Long.compareUnsigned(value, Long.divideUnsigned(-1L - digit, base)) > 0;
            value = value * base + digit;
        }
        return start == digits.length()
                ? null
                : Double.valueOf(Casts.fromUnsigned(overflowed ? -1 : trimmed.startsWith("-") ? -value : value));
    }

    /** Whether the character is white space in C. */
    public static boolean isSpace(int character) {
        return character == ' ' || (character >= '\t' && character <= '\r');
    }

    private static @Nullable Double parseUnsigned(String text) {
        if (DECIMAL.matcher(text).matches()) {
            return Double.valueOf(text);
        }
        if (text.startsWith("0x") && HEXADECIMAL.matcher(text).matches()) {
            return Double.valueOf(text.contains("p") ? text : text + "p0");
        }
        if (text.equals("inf") || text.equals("infinity")) {
            return Double.POSITIVE_INFINITY;
        }
        return text.startsWith("nan") && NOT_A_NUMBER.matcher(text).matches() ? Double.valueOf(Double.NaN) : null;
    }

    /** The text up to its first zero byte, in lower case and without the white space around it. */
    private static String trim(byte[] text) {
        int end = 0;
        while (end < text.length && text[end] != 0) {
            end++;
        }
        while (end > 0 && isSpace(text[end - 1])) {
            end--;
        }
        int start = 0;
        while (start < end && isSpace(text[start])) {
            start++;
        }
        return new String(text, start, end - start, ISO_8859_1).toLowerCase(Locale.ROOT);
    }

    private static String withoutSign(String text) {
        return text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
    }

    /** The fast path for a few digits with an optional minus sign and decimal point. Returns NaN for any other text. */
    private static double parseShortDecimal(byte[] text) {
        int start = text.length > 0 && text[0] == '-' ? 1 : 0;
        int point = -1;
        long digits = 0;
        if (text.length - start > EXACT_DIGITS) {
            return Double.NaN;
        }
        for (int index = start; index < text.length; index++) {
            if (text[index] >= '0' && text[index] <= '9') {
                digits = digits * 10 + (text[index] - '0');
            } else if (text[index] == '.' && point < 0 && index > start) {
                point = index;
            } else {
                return Double.NaN;
            }
        }
        double magnitude = point < 0 ? (double) digits : digits / NumberFormatter.powerOfTen(text.length - point - 1);
        return start == text.length ? Double.NaN : start == 0 ? magnitude : -magnitude;
    }
}
