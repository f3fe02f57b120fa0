package io.mortise.lua.number;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes numbers as {@code printf} does. Java's own formatter will not serve: it rounds the shortest decimal form of a
 * double, where C rounds its exact value.
 */
public final class NumberFormatter {
    /** The significant digits with which Lua converts a number to a string. */
    public static final int PRECISION = 14;

    private static final double[] POWERS_OF_TEN = IntStream.rangeClosed(0, 22)
            .mapToDouble(exponent -> Double.parseDouble("1e" + exponent))
            .toArray();

    /** {@code %g} writes a number below this with an exponent. */
    private static final double LEAST_PLAIN = 1e-4;

    private NumberFormatter() {}

    /** The number as Lua converts it to a string: {@code %.14g}. */
    public static byte[] format(double number) {
        return format(number, PRECISION);
    }

    /** The number in the format {@code %g}, with at most 14 significant digits. */
    public static byte[] format(double number, int precision) {
        double magnitude = Math.abs(number);
        if (magnitude >= LEAST_PLAIN && magnitude < POWERS_OF_TEN[precision]) {
            byte[] text = (long) number == number ? digits((long) number, 0) : formatFraction(number, precision);
            if (text != null) {
                return text;
            }
        }
        String digits = Double.isFinite(number) ? general(magnitude, precision, false) : nonFinite(number);
        return (isNegative(number) ? "-" + digits : digits).getBytes(ISO_8859_1);
    }

    /** Whether the sign bit is set, which C shows for a zero and for NaN too. */
    public static boolean isNegative(double number) {
        return Double.doubleToRawLongBits(number) < 0;
    }

    /** The word for NaN or an infinity, without a sign. */
    public static String nonFinite(double number) {
        return Double.isNaN(number) ? "nan" : "inf";
    }

    /** The format {@code %f}, for a finite number without its sign. {@code alternate} is the flag {@code #}. */
    public static String fixed(double magnitude, int decimals, boolean alternate) {
        String text = new BigDecimal(magnitude)
                .setScale(decimals, RoundingMode.HALF_EVEN)
                .toPlainString();
        return alternate && decimals == 0 ? text + "." : text;
    }

    /** Like {@link #fixed}, for the format {@code %e}. */
    public static String scientific(double magnitude, int decimals, boolean alternate) {
        BigDecimal rounded = round(magnitude, decimals + 1);
        int exponent = exponentOf(rounded);
        String mantissa = rounded.movePointLeft(exponent)
                .setScale(decimals, RoundingMode.UNNECESSARY)
                .toPlainString();
        return mantissa + (alternate && decimals == 0 ? "." : "") + exponentSuffix(exponent);
    }

    /** Like {@link #fixed}, for the format {@code %g}. */
    public static String general(double magnitude, int precision, boolean alternate) {
        if (magnitude == 0 && !alternate) {
            return "0";
        }
        int digits = Math.max(1, precision);
        BigDecimal rounded = round(magnitude, digits);
        int exponent = exponentOf(rounded);
        boolean isPlain = exponent >= -4 && exponent < digits;
        if (alternate) {
            return isPlain ? fixed(magnitude, digits - 1 - exponent, true) : scientific(magnitude, digits - 1, true);
        }
        return isPlain
                ? rounded.stripTrailingZeros().toPlainString()
                : rounded.movePointLeft(exponent).stripTrailingZeros().toPlainString() + exponentSuffix(exponent);
    }

    /** An exact power of ten, up to the 22nd. */
    static double powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /**
     * Scales the number to an integer of that many digits. The product is off by less than 1/64, so its rounding is
     * certain unless it lies close to a half. Returns null then.
     */
    private static byte @Nullable [] formatFraction(double number, int precision) {
        double magnitude = Math.abs(number);
        int decimals = 0;
        while (magnitude * POWERS_OF_TEN[decimals] < POWERS_OF_TEN[precision - 1]) {
            decimals++;
        }
        double scaled = magnitude * POWERS_OF_TEN[decimals];
        long rounded = Math.round(scaled);
        if (Math.abs(scaled - (double) rounded) > 0.48 || rounded >= POWERS_OF_TEN[precision]) {
            return null;
        }
        for (; decimals > 0 && rounded % 10 == 0; decimals--) {
            rounded /= 10;
        }
        return digits(number < 0 ? -rounded : rounded, decimals);
    }

    /** The integer's digits, with a decimal point before the last {@code decimals} of them. */
    private static byte[] digits(long integer, int decimals) {
        long rest = Math.abs(integer);
        int count = decimals + 1;
        while (rest >= POWERS_OF_TEN[count]) {
            count++;
        }
        byte[] text = new byte[(integer < 0 ? 1 : 0) + count + (decimals > 0 ? 1 : 0)];
        int position = text.length;
        text[0] = '-';
        for (int written = 0; written < count; written++, rest /= 10) {
            if (written == decimals && decimals > 0) {
                text[--position] = '.';
            }
            text[--position] = (byte) ('0' + rest % 10);
        }
        return text;
    }

    private static BigDecimal round(double magnitude, int digits) {
        return new BigDecimal(magnitude).round(new MathContext(digits, RoundingMode.HALF_EVEN));
    }

    private static int exponentOf(BigDecimal number) {
        return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
    }

    private static String exponentSuffix(int exponent) {
        return (exponent < 0 ? "e-" : "e+") + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
    }
}
