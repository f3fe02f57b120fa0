package io.mortise.api.bytes;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds decimal digits that read back as a given double, by Loitsch's Grisu2. Redis prints with this method, and for
 * about one number in a thousand its digits are not the shortest, so a better method would give other replies.
 *
 * <p>The number and the midpoints to its two neighbours are multiplied by a power of ten, which turns them into 64-bit
 * fixed-point numbers. Digits are taken from the upper midpoint until what is left of it no longer reaches below the
 * lower one; the last digit is then stepped down towards the number itself. All the arithmetic is unsigned.
 */
final class Grisu {

    private static final int FRACTION_BITS = 52;
    private static final long HIDDEN_BIT = 1L << FRACTION_BITS;
    private static final int MAX_POINT = 60;
    private static final int FIRST_POWER = -348;
    private static final int POWER_STEP = 8;
    private static final int POWER_COUNT = 87;
    private static final double DIGITS_PER_BIT = Math.log10(2);

    private static final List<Power> POWERS = IntStream.range(0, POWER_COUNT)
            .mapToObj(index -> Power.of(FIRST_POWER + index * POWER_STEP))
            .toList();

    private Grisu() {}

    /** The digits of a positive, finite number. */
    static BigDecimal digits(double number) {
        int exponent = Math.max(Math.getExponent(number), Double.MIN_EXPONENT) - FRACTION_BITS;
        long significand = (long) Math.scalb(number, -exponent);
        int shift = Long.numberOfLeadingZeros(significand);
        long value = significand << shift;
        long halfGap = 1L << (shift - 1);
        Power power = powerFor(exponent - shift);
        long upper = power.times(value + halfGap) - 1;
        long lower = power.times(value - (significand == HIDDEN_BIT ? halfGap >>> 1 : halfGap)) + 1;
        return generate(upper, upper - lower, upper - power.times(value), power.point(exponent - shift), power.ofTen());
    }

    /** A power that leaves from 32 to {@link #MAX_POINT} bits behind the point. Where two do, the estimate decides. */
    private static Power powerFor(int exponent) {
        int index = ((int) (-(exponent + POWER_COUNT) * DIGITS_PER_BIT) - FIRST_POWER) / POWER_STEP;
        while (POWERS.get(index).point(exponent) > MAX_POINT) {
            index++;
        }
        return POWERS.get(index);
    }

    /**
     * Takes digits from {@code upper}, which has {@code point} bits behind its point. The lower midpoint is
     * {@code width} below it, and the number {@code distance} below it.
     */
    private static BigDecimal generate(long upper, long width, long distance, int point, int scale) {
        long whole = upper >>> point;
        long one = 1L << point;
        int places = -9;
        for (long unit = 1_000_000_000; unit > 0; unit /= 10, places++) {
            long rest = upper - ((whole - whole % unit) << point);
            if (!below(width, rest)) {
                return BigDecimal.valueOf(
                        whole / unit - stepsDown(rest, unit << point, width, distance), scale + places);
            }
        }
        long digits = whole;
        long rest = upper & (one - 1);
        for (long magnified = 10; ; magnified *= 10, places++) {
            digits = digits * 10 + ((rest * 10) >>> point);
            rest = (rest * 10) & (one - 1);
            if (below(rest, width * magnified)) {
                return BigDecimal.valueOf(
                        digits - stepsDown(rest, one, width * magnified, distance * magnified), scale + places);
            }
        }
    }

    /** How often the last digit can be lowered, while that comes closer to the number and stays within the width. */
    private static int stepsDown(long rest, long unit, long width, long distance) {
        int steps = 0;
        for (long gap = rest; below(gap, distance) && !below(width - gap, unit); gap += unit) {
            if (!below(gap + unit, distance) && !below(gap + unit - distance, distance - gap)) {
                break;
            }
            steps++;
        }
        return steps;
    }

    private static boolean below(long left, long right) {
        return Long.compareUnsigned(left, right) < 0;
    }

    /** {@code 10^ofTen}, as the nearest {@code significand × 2^ofTwo} whose significand fills 64 bits. */
    private record Power(int ofTen, long significand, int ofTwo) {
        static Power of(int ofTen) {
            BigInteger magnitude = BigInteger.TEN.pow(Math.abs(ofTen));
            int ofTwo = (ofTen >= 0 ? magnitude.bitLength() : 1 - magnitude.bitLength()) - Long.SIZE;
            BigInteger doubled = ofTen >= 0
                    ? magnitude.shiftLeft(1 - ofTwo)
                    : BigInteger.ONE.shiftLeft(1 - ofTwo).divide(magnitude);
            return new Power(ofTen, doubled.add(BigInteger.ONE).shiftRight(1).longValue(), ofTwo);
        }

        /** The rounded upper half of the unsigned product. */
        long times(long factor) {
            long high = Math.multiplyHigh(significand, factor) + factor + (factor < 0 ? significand : 0);
            return high + ((significand * factor) >>> (Long.SIZE - 1));
        }

        /** How many bits of {@link #times} lie behind the point, for a factor with that binary exponent. */
        int point(int exponent) {
            return -(exponent + ofTwo + Long.SIZE);
        }
    }
}
