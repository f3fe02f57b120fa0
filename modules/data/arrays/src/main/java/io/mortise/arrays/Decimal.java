package io.mortise.arrays;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.bytes.LongDouble;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A number of {@code AROP} that is changed in place, so that a long range allocates nothing. Arithmetic is decimal, so the sum
 * of 0.1, 0.2 and -0.3 is 0. A number is in one of three forms: {@code unscaled / 10^scale} while that fits, else a {@link
 * BigDecimal}, or not finite.
 */
final class Decimal {

    private static final int MAX_COMPACT_DIGITS = 18;
    private static final long[] POWERS_OF_TEN = LongStream.iterate(1, power -> power * 10)
            .limit(MAX_COMPACT_DIGITS + 1)
            .toArray();
    private static final MathContext WORKING = new MathContext(60);
    private static final MathContext PRINTED = new MathContext(17, RoundingMode.HALF_EVEN);
    private static final BigDecimal LEAST_LONG = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal GREATEST_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

    /** What {@link #scaled} returns if the result does not fit in 62 bits, which leaves room to add two results. */
    private static final long TOO_LARGE = Long.MIN_VALUE;

    private long unscaled;
    private int scale;
    private @Nullable BigDecimal large;

    /** An infinity or NaN, or 0 for a finite number. */
    private double notFinite;

    /** Takes the text's number, and returns whether it has one. */
    boolean parse(Bytes text) {
        byte[] array = text.array();
        int end = text.offset() + text.length();
        int start = text.offset() + (!text.isEmpty() && array[text.offset()] == '-' ? 1 : 0);
        int point = end;
        long magnitude = 0;
        for (int at = start; at < end; at++) {
            int digit = array[at] - '0';
            if (digit >= 0 && digit <= 9) {
                magnitude = magnitude * 10 + digit;
            } else if (array[at] == '.' && point == end) {
                point = at;
            } else {
                return "eExXiI+".indexOf(array[at]) >= 0 && parseUnusual(text);
            }
        }
        int digits = end - start - (point == end ? 0 : 1);
        if (digits > MAX_COMPACT_DIGITS) {
            return parseUnusual(text);
        }
        set(start == text.offset() ? magnitude : -magnitude, Math.max(0, end - point - 1), null, 0);
        return digits > 0;
    }

    void set(Decimal other) {
        set(other.unscaled, other.scale, other.large, other.notFinite);
    }

    void add(Decimal other) {
        int common = Math.max(scale, other.scale);
        long own = scaled(common);
        long added = other.scaled(common);
        if (own != TOO_LARGE && added != TOO_LARGE) {
            unscaled = own + added;
            scale = common;
        } else {
            set(0, 0, exact().add(other.exact(), WORKING), notFinite + other.notFinite);
        }
    }

    /** Neither number may be NaN. */
    int compareTo(Decimal other) {
        int common = Math.max(scale, other.scale);
        long own = scaled(common);
        long theirs = other.scaled(common);
        if (own != TOO_LARGE && theirs != TOO_LARGE) {
            return Long.compare(own, theirs);
        }
        return notFinite != 0 || other.notFinite != 0
                ? Double.compare(notFinite, other.notFinite)
                : exact().compareTo(other.exact());
    }

    boolean fitsInLong() {
        return large == null
                || (notFinite == 0 && large.compareTo(LEAST_LONG) >= 0 && large.compareTo(GREATEST_LONG) <= 0);
    }

    long wholePart() {
        return large != null ? large.longValue() : scale == 0 ? unscaled : unscaled / POWERS_OF_TEN[scale];
    }

    /** The text that C's {@code %.17g} gives. */
    Bytes format() {
        if (notFinite != 0) {
            return Doubles.format(notFinite);
        }
        BigDecimal rounded = exact().round(PRINTED).stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        if (exponent >= -4 && exponent < PRINTED.getPrecision()) {
            return Bytes.of(rounded.toPlainString());
        }
        String digits = rounded.scaleByPowerOfTen(-exponent).toPlainString();
        return Bytes.of(
                digits + (exponent < 0 ? "e-" : "e+") + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent));
    }

    /** Reads exponents, hexadecimal numbers, infinities and long numbers, wherever Redis would. */
    private boolean parseUnusual(Bytes text) {
        int last = text.at(text.length() - 1) | ('a' - 'A');
        boolean mayBeNumber = Character.digit(last, 16) >= 0 || last == '.' || last == 'y';
        LongDouble checked = mayBeNumber ? LongDouble.parse(text) : null;
        if (checked == null) {
            return false;
        }
        double near = Doubles.parseSaturating(text);
        if (!checked.isFinite()) {
            set(0, 0, BigDecimal.ZERO, near);
        } else if (checked.equals(LongDouble.ZERO) || text.indexOf('x', 0) >= 0 || text.indexOf('X', 0) >= 0) {
            set(0, 0, Double.isFinite(near) ? new BigDecimal(near) : BigDecimal.ZERO, Double.isFinite(near) ? 0 : near);
        } else {
            set(0, 0, new BigDecimal(text.toString(), WORKING), 0);
        }
        return true;
    }

    private void set(long newUnscaled, int newScale, @Nullable BigDecimal newLarge, double newNotFinite) {
        unscaled = newUnscaled;
        scale = newScale;
        large = newLarge;
        notFinite = newNotFinite;
    }

    private long scaled(int wanted) {
        long factor = POWERS_OF_TEN[wanted - scale];
        int spareBits = Long.numberOfLeadingZeros(Math.abs(unscaled)) + Long.numberOfLeadingZeros(factor) - Long.SIZE;
        return large == null && spareBits >= 2 ? unscaled * factor : TOO_LARGE;
    }

    private BigDecimal exact() {
        return large != null ? large : BigDecimal.valueOf(unscaled, scale);
    }
}
