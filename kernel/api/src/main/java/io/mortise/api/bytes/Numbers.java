package io.mortise.api.bytes;

import java.util.stream.LongStream;

/** Parses and formats 64-bit integers in canonical form: without a plus sign, spaces or leading zeros. */
public final class Numbers {

    /** The longest integer, {@code -9223372036854775808}, has this many characters. */
    public static final int MAX_DIGITS = 20;

    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(MAX_DIGITS - 1).toArray();

    private Numbers() {}

    /** Whether the text is a canonical integer. */
    public static boolean isInteger(Bytes text) {
        return parseOr(text, 0) != 0 || (text.length() == 1 && text.at(0) == '0');
    }

    /** Parses a canonical integer. Returns {@code fallback} if the text is not one. */
    public static long parseOr(Bytes text, long fallback) {
        byte[] array = text.array();
        int position = text.offset();
        int end = position + text.length();
        boolean negative = position < end && array[position] == '-';
        if (negative) {
            position++;
        }
        int digits = end - position;
        if (digits == 0 || digits >= MAX_DIGITS || (array[position] == '0' && text.length() > 1)) {
            return fallback;
        }
        long magnitude = 0; // Nineteen digits always fit when read as unsigned.
        for (; position < end; position++) {
            int digit = array[position] - '0';
            if (digit < 0 || digit > 9) {
                return fallback;
            }
            magnitude = magnitude * 10 + digit;
        }
        if (magnitude < 0 && !(negative && magnitude == Long.MIN_VALUE)) {
            return fallback;
        }
        return negative ? -magnitude : magnitude;
    }

    /** Returns the count plus one, but stays at {@link Long#MAX_VALUE} instead of overflowing. */
    public static long countUp(long count) {
        return count == Long.MAX_VALUE ? count : count + 1;
    }

    /** How many characters the number takes, its sign included. */
    public static int digitCount(long number) {
        long magnitude = number == Long.MIN_VALUE ? Long.MAX_VALUE : Math.abs(number) | 1;
        int atLeast =
                ((Long.SIZE - Long.numberOfLeadingZeros(magnitude)) * 1233) >>> 12; // 1233 / 4096 is about log10(2).
        return atLeast + (int) ((POWERS_OF_TEN[atLeast] - 1 - magnitude) >>> 63) + (int) (number >>> 63);
    }

    /** Writes the number at the position, and returns the position after it. */
    public static int writeDigits(long number, byte[] target, int position) {
        int end = position + digitCount(number);
        int next = end;
        long negated = number < 0 ? number : -number;
        for (; negated <= -10; negated /= 100) { // Divisions are slow, so each one yields two digits.
            int pair = (int) -(negated % 100);
            target[--next] = (byte) ('0' + pair % 10);
            target[--next] = (byte) ('0' + pair / 10);
        }
        if (negated != 0 || number == 0) {
            target[--next] = (byte) ('0' - negated);
        }
        if (number < 0) {
            target[position] = '-';
        }
        return end;
    }
}
