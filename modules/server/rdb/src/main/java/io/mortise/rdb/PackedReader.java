package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import java.io.IOException;

/** The elements of a compact value, which the format stores as one string. An integer is given as its digits. */
abstract class PackedReader {

    /** The last byte of a listpack, a ziplist or a zipmap. */
    static final int END = 0xFF;

    /** As the count in the header of a listpack or ziplist: too many for it to hold. */
    static final int UNCOUNTED = 0xFFFF;

    final RdbInput input;

    /** How many elements the header promises beyond those that were read; negative if it does not say. */
    long promised = -1;

    PackedReader(RdbInput input) {
        this.input = input;
    }

    /** Reads an element that is known to be there. */
    abstract Bytes element() throws IOException;

    /** Whether an element follows. At the end it checks the count in the header. */
    boolean hasNext() throws IOException {
        boolean more = input.peek() != END;
        input.check(
                more ? promised != 0 : promised <= 0 && input.unread().length() == 1,
                "A packed value does not match its header");
        return more;
    }

    final Bytes next() throws IOException {
        input.check(hasNext(), "A packed value lacks an element");
        promised--;
        return element();
    }

    final long nextInteger() throws IOException {
        Bytes digits = next();
        long number = Numbers.parseOr(digits, 0);
        input.check(number != 0 || Numbers.isInteger(digits), "A packed value has text in place of a number");
        return number;
    }

    /** Reads the size in bytes with which a listpack or ziplist starts. */
    final void readSize() throws IOException {
        long actual = input.unread().length();
        input.check(input.unsigned(4) == actual, "A packed value does not match its header");
    }

    /** Reads the count of elements with which the header of a listpack or ziplist ends. */
    final void readCount() throws IOException {
        long count = input.unsigned(2);
        promised = count == UNCOUNTED ? -1 : count;
    }
}
