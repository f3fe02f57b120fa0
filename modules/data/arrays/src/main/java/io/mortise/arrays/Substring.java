package io.mortise.arrays;

import io.mortise.api.bytes.Bytes;
import java.util.function.Predicate;

/** Tests whether a value contains some bytes, in time that grows only with the value's length (Knuth, Morris and Pratt). */
final class Substring implements Predicate<Bytes> {

    private final boolean ignoresCase;
    private final byte[] wanted;

    /** For each length of a partial match, the length of the longest shorter match that it ends with. */
    private final int[] fallback;

    /** Only the case of ASCII letters is ignored. */
    Substring(Bytes part, boolean ignoresCase) {
        this.ignoresCase = ignoresCase;
        wanted = new byte[part.length()];
        fallback = new int[part.length() + 1];
        for (int index = 0; index < wanted.length; index++) {
            wanted[index] = folded(part.at(index));
            fallback[index + 1] = index == 0 ? 0 : advance(fallback[index], wanted[index]);
        }
    }

    @Override
    public boolean test(Bytes value) {
        byte[] array = value.array();
        int matched = 0;
        for (int at = value.offset(), end = at + value.length(); at < end && matched < wanted.length; at++) {
            matched = advance(matched, folded(array[at]));
        }
        return matched == wanted.length;
    }

    private int advance(int matched, byte next) {
        int length = matched;
        while (length > 0 && wanted[length] != next) {
            length = fallback[length];
        }
        return wanted[length] == next ? length + 1 : 0;
    }

    private byte folded(byte character) {
        return ignoresCase && character >= 'A' && character <= 'Z' ? (byte) (character + ('a' - 'A')) : character;
    }
}
