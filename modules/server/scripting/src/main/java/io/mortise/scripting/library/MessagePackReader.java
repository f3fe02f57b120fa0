package io.mortise.scripting.library;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.mortise.api.bytes.Bytes;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the MessagePack in the first argument. */
final class MessagePackReader {

    private final Invocation call;
    private final Bytes input;
    private int position;
    private int depth;

    MessagePackReader(Invocation call) {
        this.call = call;
        this.input = Bytes.wrap(call.string(1).bytes());
    }

    /** Returns every value. */
    int all() {
        return readValues(Long.MAX_VALUE);
    }

    /** Returns the offset to go on from, which is -1 at the end, and then the values. */
    int some(long limit, long offset) {
        if (offset < 0 || limit < 0) {
            throw call.error(
                    "Invalid request to unpack with offset of " + offset + " and limit of " + input.length() + ".");
        }
        if (offset > input.length()) {
            throw call.error("Start offset " + offset + " greater than input length " + input.length() + ".");
        }
        if (limit == 0 && offset == 0) {
            return all();
        }
        position = (int) offset;
        int count = readValues(limit);
        return prepend(position == input.length() ? -1 : position, count);
    }

    private int prepend(double offset, int count) {
        @Nullable Object[] values = new Object[count];
        for (int index = count - 1; index >= 0; index--) {
            values[index] = call.pop();
        }
        call.push(offset);
        Arrays.asList(values).forEach(call::push);
        return count + 1;
    }

    private int readValues(long limit) {
        int count = 0;
        for (; count < limit && position < input.length(); count++) {
            call.requireRoomFor(1, "too many return values at once; use unpack_one or unpack_limit instead.");
            call.push(read());
        }
        return count;
    }

    private @Nullable Object read() {
        call.interpreter().work(1);
        int tag = take(1).at(0) & 0xff;
        return switch (tag) {
            case 0xc0 -> null;
            case 0xc2, 0xc3 -> tag == 0xc3;
            case 0xca -> (double) Float.intBitsToFloat((int) takeBits(4));
            case 0xcb -> Double.longBitsToDouble(takeBits(8));
            case 0xcc, 0xcd, 0xce, 0xcf -> LuaIntegers.unsigned(take(1 << (tag - 0xcc)), BIG_ENDIAN);
            case 0xd0, 0xd1, 0xd2, 0xd3 -> LuaIntegers.signed(take(1 << (tag - 0xd0)), BIG_ENDIAN);
            case 0xd9, 0xda, 0xdb -> readString(takeBits(1 << (tag - 0xd9)));
            case 0xdc, 0xdd -> readTable(takeBits(2 << (tag - 0xdc)), false);
            case 0xde, 0xdf -> readTable(takeBits(2 << (tag - 0xde)), true);
            default -> readSmall(tag);
        };
    }

    /** Reads a value whose tag holds its number or length. */
    private Object readSmall(int tag) {
        if (tag < 0x80 || tag >= 0xe0) {
            return (double) (byte) tag;
        } else if (tag < 0xa0) {
            return readTable(tag & 0xf, tag < 0x90);
        } else if (tag < 0xc0) {
            return readString(tag & 0x1f);
        }
        throw call.error("Bad data format in input.");
    }

    private LuaString readString(long length) {
        Bytes text = take(length);
        return call.interpreter().newString(text.array(), text.offset(), text.length());
    }

    private LuaTable readTable(long length, boolean hasKeys) {
        if (++depth > JsonOptions.MAX_DEPTH) {
            throw call.error("stack overflow (the data is nested too deeply)");
        }
        LuaTable table = new LuaTable(call.memory());
        for (long index = 1; index <= length; index++) {
            table.set(hasKeys ? read() : (Object) (double) index, read());
        }
        depth--;
        return table;
    }

    private long takeBits(int width) {
        return LuaIntegers.bits(take(width), BIG_ENDIAN);
    }

    private Bytes take(long length) {
        if (length > input.length() - position) {
            throw call.error("Missing bytes in input.");
        }
        position += (int) length;
        return input.slice(position - (int) length, position);
    }
}
