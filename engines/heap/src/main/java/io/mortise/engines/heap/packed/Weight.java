package io.mortise.engines.heap.packed;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;

/** The bytes that elements would take in a Redis listpack, which is what the settings for lists and streams limit. */
public final class Weight {

    /** Of a list without elements. */
    static final int EMPTY = 7;

    /** Of the lightest element. */
    static final int LEAST = 2;

    private Weight() {}

    /** What an element adds: a tag, its content, and the length of both in groups of seven bits. */
    public static int of(Bytes element) {
        if (Numbers.isInteger(element)) {
            return ofInteger(Numbers.parseOr(element, 0));
        }
        int length = element.length();
        int tagged = length + (length < 64 ? 1 : length < 4096 ? 2 : 5);
        return tagged + (Integer.SIZE - Integer.numberOfLeadingZeros(tagged) + 6) / 7;
    }

    public static int ofInteger(long number) {
        if (number >= 0 && number <= Byte.MAX_VALUE) {
            return LEAST;
        }
        int bits = Long.SIZE + 1 - Long.numberOfLeadingZeros(number < 0 ? ~number : number);
        if (bits <= 13) {
            return 3;
        }
        return LEAST + (bits <= Integer.SIZE ? (bits + 7) / Byte.SIZE : Long.BYTES);
    }
}
