package io.mortise.api.bytes;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * Emulates C's {@code long double} on x86-64, which Redis uses for {@code INCRBYFLOAT}. It has a 64-bit significand,
 * and rounds to nearest even. The extra precision is why 0.1 plus 0.2 prints as {@code 0.3}.
 *
 * <p>A number is stored as {@code significand × 2^exponent}. Each operation is computed exactly and then rounded once.
 * A number of too large a magnitude stands for an infinity. NaN counts as one, because no command stores or prints it.
 */
public final class LongDouble {

    /** The number 0. */
    public static final LongDouble ZERO = new LongDouble(BigInteger.ZERO, 0);

    private static final int PRECISION = 64;

    /** The exponent of the smallest subnormal number. */
    private static final int MIN_EXPONENT = -16_445;

    /** A magnitude of two to this power overflows. */
    private static final int OVERFLOW_EXPONENT = 16_384;

    private static final LongDouble NOT_FINITE = new LongDouble(BigInteger.ONE, OVERFLOW_EXPONENT);

    /** The greatest finite number. */
    public static final LongDouble MAX =
            new LongDouble(BigInteger.ONE.shiftLeft(PRECISION).subtract(BigInteger.ONE), OVERFLOW_EXPONENT - PRECISION);

    /** The length of the longest text that Redis parses as a number. */
    public static final int MAX_LENGTH = 5119;

    /** A larger exponent is out of range whatever the digits are, given at most {@link #MAX_LENGTH} of them. */
    private static final int MAX_POWER_OF_TEN = 10_100;

    private static final int MAX_POWER_OF_TWO = 37_000;

    private static final int PRINTED_DECIMALS = 17;
    private static final BigInteger FIVE = BigInteger.valueOf(5);

    private final BigInteger significand;
    private final int exponent;

    private LongDouble(BigInteger significand, int exponent) {
        this.significand = significand;
        this.exponent = exponent;
    }

    /**
     * Parses a number, which may be infinite. Returns null if the text is not a number, or if it overflows or
     * underflows.
     */
    public static @Nullable LongDouble parse(Bytes bytes) {
        if (bytes.length() > MAX_LENGTH) {
            return null;
        }
        String text = bytes.toString();
        Matcher match = Doubles.DECIMAL.matcher(text);
        boolean decimal = match.matches();
        if (!decimal && !match.usePattern(Doubles.HEXADECIMAL).matches()) {
            LongDouble infinity = text.startsWith("-") ? NOT_FINITE.negated() : NOT_FINITE;
            return Doubles.INFINITY.matcher(text).matches() ? infinity : null;
        }
        String mantissa = match.group(1);
        BigInteger digits = new BigInteger(mantissa.replace(".", ""), decimal ? 10 : 16);
        if (digits.signum() == 0) {
            return ZERO;
        }
        double power =
                match.group(2) == null ? 0 : Double.parseDouble(match.group(2).substring(1));
        if (Math.abs(power) > (decimal ? MAX_POWER_OF_TEN : MAX_POWER_OF_TWO)) {
            return null;
        }
        int places = mantissa.contains(".") ? mantissa.length() - mantissa.indexOf('.') - 1 : 0;
        LongDouble number = decimal ? ofDecimal(digits, (int) power - places) : round(digits, (int) power - 4 * places);
        if (!number.isFinite() || number.significand.signum() == 0) {
            return null;
        }
        return text.startsWith("-") ? number.negated() : number;
    }

    /** Returns the rounded sum. The sum is not finite if it overflows, or if either operand is not finite. */
    public LongDouble plus(LongDouble other) {
        if (!isFinite() || !other.isFinite()) {
            return NOT_FINITE;
        }
        int common = Math.min(exponent, other.exponent);
        BigInteger sum =
                significand.shiftLeft(exponent - common).add(other.significand.shiftLeft(other.exponent - common));
        return round(sum, common);
    }

    /** Returns the number with the other sign. */
    public LongDouble negated() {
        return new LongDouble(significand.negate(), exponent);
    }

    /** Returns whether this number is less than the other. */
    public boolean isBelow(LongDouble other) {
        if (significand.signum() != other.significand.signum()) {
            return significand.signum() < other.significand.signum();
        }
        int common = Math.min(exponent, other.exponent);
        return significand.shiftLeft(exponent - common).compareTo(other.significand.shiftLeft(other.exponent - common))
                < 0;
    }

    /** Returns whether the number is neither infinite nor NaN. */
    public boolean isFinite() {
        return significand.abs().bitLength() + exponent <= OVERFLOW_EXPONENT;
    }

    /** Formats a finite number as Redis stores it: rounded to 17 decimals, without an exponent or trailing zeros. */
    public Bytes format() {
        if (!isFinite()) {
            throw new IllegalStateException("Only a finite number can be formatted");
        }
        if (exponent >= 0) {
            return Bytes.of(significand.shiftLeft(exponent).toString());
        }
        BigDecimal exact = new BigDecimal(significand.multiply(FIVE.pow(-exponent)), -exponent);
        BigDecimal printed = exact.setScale(PRINTED_DECIMALS, RoundingMode.HALF_EVEN);
        return Bytes.of(printed.stripTrailingZeros().toPlainString());
    }

    /** The number nearest to {@code digits × 10^power}, for positive digits. */
    private static LongDouble ofDecimal(BigInteger digits, int power) {
        BigInteger fives = FIVE.pow(Math.abs(power));
        if (power >= 0) {
            return round(digits.multiply(fives), power);
        }
        // The quotient gets extra bits. The lowest is set if there is a remainder, so that only an exact tie is rounded
        // as a tie.
        int shift = Math.max(0, fives.bitLength() - digits.bitLength() + PRECISION + 3);
        BigInteger[] division = digits.shiftLeft(shift).divideAndRemainder(fives);
        return round(division[1].signum() == 0 ? division[0] : division[0].setBit(0), power - shift);
    }

    /** The number nearest to {@code exact × 2^exponent}. */
    private static LongDouble round(BigInteger exact, int exponent) {
        BigInteger magnitude = exact.abs();
        int excess = Math.max(magnitude.bitLength() - PRECISION, MIN_EXPONENT - exponent);
        if (excess <= 0) {
            return new LongDouble(exact, exponent);
        }
        BigInteger kept = magnitude.shiftRight(excess);
        if (magnitude.testBit(excess - 1) && (kept.testBit(0) || magnitude.getLowestSetBit() < excess - 1)) {
            kept = kept.add(BigInteger.ONE);
        }
        return new LongDouble(exact.signum() < 0 ? kept.negate() : kept, exponent + excess);
    }
}
