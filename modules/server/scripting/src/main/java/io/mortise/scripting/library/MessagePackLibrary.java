package io.mortise.scripting.library;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.mortise.lua.library.Library;
import io.mortise.lua.library.LuaBuffer;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import org.jspecify.annotations.Nullable;

/** {@code cmsgpack}: values to and from MessagePack, without its binary and extension types. */
public final class MessagePackLibrary {

    /** A table below this depth is written as nil, which also ends a cycle. */
    private static final int MAX_DEPTH = 16;

    private final Invocation call;
    private final LuaBuffer sink;

    private MessagePackLibrary(Invocation call) {
        this.call = call;
        this.sink = new LuaBuffer(call.interpreter());
    }

    public static Library create() {
        return new Library()
                .text("_NAME", "cmsgpack")
                .function("pack", call -> new MessagePackLibrary(call).pack())
                .function("unpack", call -> new MessagePackReader(call).all())
                .function("unpack_one", call -> new MessagePackReader(call).some(1, call.integer(2, 0)))
                .function(
                        "unpack_limit", call -> new MessagePackReader(call).some(call.integer(2), call.integer(3, 0)));
    }

    private int pack() {
        int count = call.count();
        if (count == 0) {
            throw call.argumentError(0, "MessagePack pack needs input.");
        }
        for (int position = 1; position <= count; position++) {
            write(call.get(position), 0);
        }
        return call.result(sink.toLuaString());
    }

    private void write(@Nullable Object value, int depth) {
        if (value instanceof LuaString string) {
            writeString(string.bytes());
        } else if (value instanceof Double number) {
            writeNumber(number);
        } else if (value instanceof LuaTable table && depth < MAX_DEPTH) {
            writeTable(table, depth + 1);
        } else {
            sink.add(value instanceof Boolean truth ? (truth ? 0xc3 : 0xc2) : 0xc0);
        }
    }

    private void writeNumber(double number) {
        if (number == Math.rint(number) && number >= -0x1p63 && number < 0x1p63) {
            writeInteger((long) number);
        } else if (number == (float) number) {
            writeTagged(0xca, Float.floatToRawIntBits((float) number), 4);
        } else {
            writeTagged(0xcb, Double.doubleToRawLongBits(number), 8);
        }
    }

    /** The tags for 1, 2, 4 and 8 bytes follow each other. */
    private void writeInteger(long value) {
        if (value >= -32 && value <= 127) {
            sink.add((int) value);
            return;
        }
        int bits = value < 0 ? 65 - Long.numberOfLeadingZeros(~value) : 64 - Long.numberOfLeadingZeros(value);
        int step = 0;
        while (8 << step < bits) {
            step++;
        }
        writeTagged((value < 0 ? 0xd0 : 0xcc) + step, value, 1 << step);
    }

    private void writeString(byte[] string) {
        if (string.length >= 32 && string.length <= 0xff) {
            writeTagged(0xd9, string.length, 1);
        } else {
            writeLength(string.length, 32, 0xa0, 0xda);
        }
        sink.add(string);
    }

    private void writeTable(LuaTable table, int depth) {
        TableShape shape = new TableShape(call, table);
        if (shape.indexed && shape.highestIndex == shape.entries) {
            writeLength(shape.entries, 16, 0x90, 0xdc);
            for (int index = 1; index <= shape.entries; index++) {
                write(table.get(index), depth);
            }
        } else {
            writeLength(shape.entries, 16, 0x80, 0xde);
            for (int position = table.nextPosition(0); position >= 0; position = table.nextPosition(position + 1)) {
                write(table.keyAt(position), depth);
                write(table.valueAt(position), depth);
            }
        }
    }

    /** A small length is part of its tag. The tag for four bytes follows that for two. */
    private void writeLength(int length, int smallLimit, int smallTag, int twoByteTag) {
        if (length < smallLimit) {
            sink.add(smallTag | length);
        } else if (length <= 0xffff) {
            writeTagged(twoByteTag, length, 2);
        } else {
            writeTagged(twoByteTag + 1, length, 4);
        }
    }

    private void writeTagged(int tag, long value, int width) {
        sink.add(tag);
        LuaIntegers.write(sink, value, width, BIG_ENDIAN);
    }
}
