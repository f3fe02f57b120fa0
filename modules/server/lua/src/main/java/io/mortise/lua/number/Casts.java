package io.mortise.lua.number;

/** Converts between doubles and integers as C does on x86-64, which differs from Java for a value out of range. */
public final class Casts {
    private Casts() {}

    /** Truncates the number. NaN and a number out of range become the least {@code long}. */
    public static long toLong(double number) {
        return number < 0x1p63 ? (long) number : Long.MIN_VALUE;
    }

    /** The low 32 bits of {@link #toLong}. */
    public static int toInt(double number) {
        return (int) toLong(number);
    }

    /** The bits of the number as an unsigned integer. A negative number wraps around. */
    public static long toUnsigned(double number) {
        return number >= 0x1p63 ? toLong(number - 0x1p63) ^ Long.MIN_VALUE : toLong(number);
    }

    /** The double that is nearest to the unsigned integer with those bits. */
    public static double fromUnsigned(long bits) {
        return bits >= 0 ? (double) bits : 2.0 * (double) (bits >>> 1 | (bits & 1));
    }
}
