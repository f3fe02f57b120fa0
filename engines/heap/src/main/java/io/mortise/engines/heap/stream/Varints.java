package io.mortise.engines.heap.stream;

/** Unsigned numbers in seven bits to a byte, lowest first. The top bit says that another byte follows. */
final class Varints {
    private Varints() {}

    static int width(long number) {
        return (Long.SIZE + 6 - Long.numberOfLeadingZeros(number | 1)) / 7;
    }

    static long read(byte[] array, int position) {
        long number = 0;
        for (int next = position, shift = 0; ; next++, shift += 7) {
            number |= (array[next] & 0x7FL) << shift;
            if (array[next] >= 0) {
                return number;
            }
        }
    }

    /** Writes the number, and returns the position after it. */
    static int write(byte[] array, int position, long number) {
        int next = position;
        long rest = number;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            array[next++] = (byte) (rest | 0x80);
        }
        array[next] = (byte) rest;
        return next + 1;
    }
}
