package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;

/** What elements take in a Redis listpack, which decides a list's encoding and where a stream's blocks end. */
final class ListpackSize {

    /** An integer below two to the power of one of these takes the bytes at the same index. */
    private static final int[] INTEGER_BITS = {12, 15, 23, 31, 63};

    private static final int[] INTEGER_BYTES = {3, 4, 5, 6, 10};

    private ListpackSize() {}

    static int of(Bytes element) {
        if (Numbers.isInteger(element)) {
            return of(Numbers.parseOr(element, 0));
        }
        int length = element.length();
        if (length < 64) {
            return length + 2;
        }
        // Beyond 16 KB this is a little short, but then any limit has been passed anyway.
        return length + (length < 126 ? 3 : length < 4096 ? 4 : 7);
    }

    static int of(long number) {
        if (number >>> 7 == 0) {
            return 2;
        }
        long magnitude = Math.max(number, ~number);
        int form = 0;
        while (magnitude >> INTEGER_BITS[form] != 0) {
            form++;
        }
        return INTEGER_BYTES[form];
    }
}
