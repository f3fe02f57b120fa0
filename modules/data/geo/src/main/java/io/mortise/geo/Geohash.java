package io.mortise.geo;

/**
 * Converts between points and scores. Each cell of a coarser grid is one contiguous range of scores.
 *
 * <p>The map is 2^26 columns by 2^26 rows, and a cell's number is their bits interleaved:
 *
 * <pre>
 * bit  53   52 | 51   50   49   48  ...  1   0
 *      c26  r26| c25  r25  c24  r24 ...  c0  r0
 * </pre>
 *
 * <p>As in Redis, a point exactly on the eastern or northern edge lies in one more column or row, number 2^26.
 */
final class Geohash {
    /** The bits of a column or row. */
    static final int LEVELS = 26;

    static final double MAX_LONGITUDE = 180;

    /** Where the square Mercator map ends. */
    static final double MAX_LATITUDE = 85.05112878;

    private static final double CELLS = 1 << LEVELS;
    private static final String ALPHABET = "0123456789bcdefghjkmnpqrstuvwxyz";
    private static final int LETTERS = 10;
    private static final int LETTER_BITS = 5;

    private Geohash() {}

    static double score(Point point) {
        return (double) number(point, MAX_LATITUDE);
    }

    /** The middle of the score's cell. */
    static Point point(double score) {
        long number = (long) score;
        return new Point(middle(evenBits(number >>> 1), MAX_LONGITUDE), middle(evenBits(number), MAX_LATITUDE));
    }

    /**
     * Returns the standard geohash string, whose latitudes reach the poles. Its eleventh letter is always {@code 0}, as
     * in Redis.
     */
    static String text(Point point) {
        long number = number(point, 90);
        StringBuilder text = new StringBuilder();
        for (int letter = 1; letter <= LETTERS; letter++) {
            text.append(ALPHABET.charAt((int) (number >>> (2 * LEVELS - letter * LETTER_BITS)) & 31));
        }
        return text.append('0').toString();
    }

    /** The column or row of a coordinate, on an axis from {@code -limit} to {@code limit}. It is not clamped. */
    static long index(double degrees, double limit) {
        return (long) Math.floor((degrees + limit) / (2 * limit) * CELLS);
    }

    static long interleave(long column, long row) {
        return spread(column) << 1 | spread(row);
    }

    private static long number(Point point, double maxLatitude) {
        return interleave(index(point.longitude(), MAX_LONGITUDE), index(point.latitude(), maxLatitude));
    }

    private static double middle(long index, double limit) {
        double low = (double) index / CELLS * (2 * limit) - limit;
        double high = (double) (index + 1) / CELLS * (2 * limit) - limit;
        return Math.min((low + high) / 2, limit);
    }

    /** Moves bit n to bit 2n. */
    private static long spread(long index) {
        long bits = (index | index << 16) & 0x0000ffff0000ffffL;
        bits = (bits | bits << 8) & 0x00ff00ff00ff00ffL;
        bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0fL;
        bits = (bits | bits << 2) & 0x3333333333333333L;
        return (bits | bits << 1) & 0x5555555555555555L;
    }

    /** Moves bit 2n to bit n. */
    private static long evenBits(long number) {
        long bits = number & 0x5555555555555555L;
        bits = (bits | bits >>> 1) & 0x3333333333333333L;
        bits = (bits | bits >>> 2) & 0x0f0f0f0f0f0f0f0fL;
        bits = (bits | bits >>> 4) & 0x00ff00ff00ff00ffL;
        bits = (bits | bits >>> 8) & 0x0000ffff0000ffffL;
        return (bits | bits >>> 16) & 0xffffffffL;
    }
}
