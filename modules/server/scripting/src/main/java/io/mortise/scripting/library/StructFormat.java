package io.mortise.scripting.library;

import io.mortise.api.bytes.Bytes;
import io.mortise.lua.runtime.Invocation;
import java.nio.ByteOrder;

/** Walks the fields of a {@link StructLibrary} format, which is the first argument. Sizes are those of 64-bit Linux. */
final class StructFormat {

    private static final int MAX_INTEGER_WIDTH = 32;

    private final Invocation call;
    private final Bytes format;
    private int position;
    private ByteOrder order = ByteOrder.LITTLE_ENDIAN;
    private int alignment = 1;
    private char option;
    private int width;

    StructFormat(Invocation call) {
        this.call = call;
        this.format = Bytes.wrap(call.string(1).bytes());
    }

    /** Steps to the next field, and tells whether there is one. */
    boolean next() {
        while (position < format.length() && format.at(position) != 0) {
            call.interpreter().work(1);
            option = (char) (format.at(position++) & 0xff);
            switch (option) {
                case ' ' -> {}
                case '<' -> order = ByteOrder.LITTLE_ENDIAN;
                case '>' -> order = ByteOrder.BIG_ENDIAN;
                case '!' -> alignment = readAlignment();
                default -> {
                    width = readWidth();
                    return true;
                }
            }
        }
        return false;
    }

    char option() {
        return option;
    }

    /** The field's size, or 0 if that depends on its value. */
    int width() {
        return width;
    }

    ByteOrder order() {
        return order;
    }

    /** The bytes to leave out before the field, if it would begin at the offset. */
    int padding(long offset) {
        int unit = option == 'c' || width == 0 ? 1 : Math.min(width, alignment);
        return (int) (unit - (offset & (unit - 1))) & (unit - 1);
    }

    private int readWidth() {
        return switch (option) {
            case 'b', 'B', 'x' -> 1;
            case 'h', 'H' -> 2;
            case 'f' -> 4;
            case 'l', 'L', 'T', 'd' -> 8;
            case 's' -> 0;
            case 'c' -> readNumber(1);
            case 'i', 'I' -> {
                int size = readNumber(4);
                if (size > MAX_INTEGER_WIDTH) {
                    throw call.error("integral size " + size + " is larger than limit of " + MAX_INTEGER_WIDTH);
                }
                yield size;
            }
            default -> throw call.argumentError(1, "invalid format option '" + option + "'");
        };
    }

    private int readAlignment() {
        int wanted = readNumber(8);
        if (Integer.bitCount(wanted) != 1) {
            throw call.error("alignment " + wanted + " is not a power of 2");
        }
        return wanted;
    }

    private int readNumber(int ifAbsent) {
        int start = position;
        long number = 0;
        while (position < format.length() && format.at(position) >= '0' && format.at(position) <= '9') {
            number = 10 * number + format.at(position++) - '0';
            if (number > Integer.MAX_VALUE) {
                throw call.error("integral size overflow");
            }
        }
        return position == start ? ifAbsent : (int) number;
    }
}
