package io.mortise.scripting.library;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.mortise.api.bytes.Bytes;
import io.mortise.scripting.lua.LuaStack;

/** Reads the MessagePackLibrary in the first argument. */
final class MessagePackReader {

    private final LuaStack stack;
    private final Bytes input;
    private int position;

    MessagePackReader(LuaStack stack) {
        this.stack = stack;
        this.input = stack.stringArgument(1);
    }

    /** Returns every value. */
    int all() {
        return readValues(Long.MAX_VALUE);
    }

    /** Returns the offset to go on from, which is -1 at the end, and then the values. */
    int some(long limit, long offset) {
        if (offset < 0 || limit < 0) {
            throw stack.error(
                    "Invalid request to unpack with offset of " + offset + " and limit of " + input.length() + ".");
        }
        if (offset > input.length()) {
            throw stack.error("Start offset " + offset + " greater than input length " + input.length() + ".");
        }
        if (limit == 0 && offset == 0) {
            return all();
        }
        position = (int) offset;
        int count = readValues(limit);
        stack.push(position == input.length() ? -1 : position);
        stack.moveTo(1);
        return count + 1;
    }

    private int readValues(long limit) {
        stack.dropAbove(0);
        int count = 0;
        for (; count < limit && position < input.length(); count++) {
            stack.requireRoom();
            read();
        }
        return count;
    }

    private void read() {
        int tag = take(1).at(0) & 0xff;
        switch (tag) {
            case 0xc0 -> stack.pushNil();
            case 0xc2, 0xc3 -> stack.push(tag == 0xc3);
            case 0xca -> stack.push(Float.intBitsToFloat((int) takeBits(4)));
            case 0xcb -> stack.push(Double.longBitsToDouble(takeBits(8)));
            case 0xcc, 0xcd, 0xce, 0xcf -> stack.push(LuaIntegers.unsigned(take(1 << (tag - 0xcc)), BIG_ENDIAN));
            case 0xd0, 0xd1, 0xd2, 0xd3 -> stack.push(LuaIntegers.signed(take(1 << (tag - 0xd0)), BIG_ENDIAN));
            case 0xd9, 0xda, 0xdb -> stack.push(take(takeBits(1 << (tag - 0xd9))));
            case 0xdc, 0xdd -> readArray(takeBits(2 << (tag - 0xdc)));
            case 0xde, 0xdf -> readMap(takeBits(2 << (tag - 0xde)));
            default -> readSmall(tag);
        }
    }

    /** Reads a value whose tag holds its number or length. */
    private void readSmall(int tag) {
        if (tag < 0x80 || tag >= 0xe0) {
            stack.push((byte) tag);
        } else if (tag < 0x90) {
            readMap(tag & 0xf);
        } else if (tag < 0xa0) {
            readArray(tag & 0xf);
        } else if (tag < 0xc0) {
            stack.push(take(tag & 0x1f));
        } else {
            throw stack.error("Bad data format in input.");
        }
    }

    private void readArray(long length) {
        stack.pushTable();
        for (long index = 1; index <= length; index++) {
            read();
            stack.store((int) index);
        }
    }

    private void readMap(long length) {
        stack.pushTable();
        for (long pair = 0; pair < length; pair++) {
            read();
            stack.checkKey();
            read();
            stack.store();
        }
    }

    private long takeBits(int width) {
        return LuaIntegers.bits(take(width), BIG_ENDIAN);
    }

    private Bytes take(long length) {
        if (length > input.length() - position) {
            throw stack.error("Missing bytes in input.");
        }
        position += (int) length;
        return input.slice(position - (int) length, position);
    }
}
