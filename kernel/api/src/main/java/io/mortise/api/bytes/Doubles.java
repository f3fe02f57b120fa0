package io.mortise.api.bytes;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats doubles exactly as Redis does. */
public final class Doubles {

    static final Pattern DECIMAL = Pattern.compile("[+-]?+(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?+\\d++)?+");
    static final Pattern HEXADECIMAL =
            Pattern.compile("[+-]?+0[xX](\\p{XDigit}++\\.?+\\p{XDigit}*+|\\.\\p{XDigit}++)([pP][+-]?+\\d++)?+");
    static final Pattern INFINITY = Pattern.compile("[+-]?inf(inity)?", Pattern.CASE_INSENSITIVE);

    /** Whole numbers up to this magnitude are printed without an exponent. */
    private static final double PLAIN_INTEGER_LIMIT = 0x1p62;

    /** A double holds an integer of this many digits exactly, so dividing it by a power of ten rounds correctly. */
    private static final int EXACT_DIGITS = 15;

    private Doubles() {}

    /** Parses a double. Returns NaN if the text is not a number, or if the number overflows or underflows. */
    public static double parse(Bytes text) {
        return parse(text, false);
    }

    /** Like {@link #parse}, but an overflow gives an infinity and an underflow gives zero. */
    public static double parseSaturating(Bytes text) {
        return parse(text, true);
    }

    /** Formats a double. The text parses back to the same number, and is nearly always the shortest text that does. */
    public static Bytes format(double number) {
        return isPlainInteger(number) ? Bytes.of((long) number) : formatShortest(number);
    }

    /** Returns whether {@link #format} gives the same text as the number has as a {@code long}. */
    public static boolean isPlainInteger(double number) {
        return number != 0 && Math.abs(number) <= PLAIN_INTEGER_LIMIT && number == Math.rint(number);
    }

    /** Like {@link #format}, but a large round integer gets an exponent too, as in {@code 1e+8}. */
    public static Bytes formatShortest(double number) {
        if (number == 0) {
            return Bytes.of(1 / number < 0 ? "-0" : "0");
        }
        if (!Double.isFinite(number)) {
            return Bytes.of(Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf");
        }
        BigDecimal magnitude = Grisu.digits(Math.abs(number));
        return Bytes.of(layOut(number < 0 ? magnitude.negate() : magnitude));
    }

    private static String layOut(BigDecimal number) {
        int exponent = number.precision() - number.scale() - 1;
        boolean plain = number.scale() <= 0 ? number.scale() > -8 : number.scale() < 7 || Math.abs(exponent) < 4;
        if (plain) {
            return number.toPlainString();
        }
        return number.scaleByPowerOfTen(-exponent).toPlainString() + (exponent < 0 ? "e" : "e+") + exponent;
    }

    private static double parse(Bytes bytes, boolean saturate) {
        double simple = parseShortDecimal(bytes);
        if (!Double.isNaN(simple)) {
            return simple;
        }
        String text = bytes.toString();
        double number;
        Matcher match = DECIMAL.matcher(text);
        if (match.matches()) {
            number = Double.parseDouble(text);
        } else if (match.usePattern(HEXADECIMAL).matches()) {
            number = Double.parseDouble(match.group(2) == null ? text + "p0" : text);
        } else if (INFINITY.matcher(text).matches()) {
            return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        } else {
            return Double.NaN;
        }
        boolean vanished = number == 0 && match.group(1).chars().anyMatch(digit -> digit > '0');
        return !saturate && (vanished || Double.isInfinite(number)) ? Double.NaN : number;
    }

    /** The fast path for a few digits with an optional minus sign and decimal point. Returns NaN for any other text. */
    private static double parseShortDecimal(Bytes text) {
        boolean negative = !text.isEmpty() && text.at(0) == '-';
        long mantissa = 0;
        int digits = 0;
        long divisor = 0;
        for (int index = negative ? 1 : 0; index < text.length(); index++) {
            int character = text.at(index);
            if (character >= '0' && character <= '9' && digits++ < EXACT_DIGITS) {
                mantissa = mantissa * 10 + (character - '0');
                divisor *= 10;
            } else if (character == '.' && divisor == 0) {
                divisor = 1;
            } else {
                return Double.NaN;
            }
        }
        double magnitude = digits == 0 ? Double.NaN : (double) mantissa / (double) Math.max(divisor, 1);
        return negative ? -magnitude : magnitude;
    }
}
