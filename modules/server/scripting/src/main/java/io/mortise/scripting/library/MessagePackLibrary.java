package io.mortise.scripting.library;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.mortise.api.bytes.Bytes;
import io.mortise.scripting.lua.LuaStack;
import io.mortise.scripting.lua.Namespace;
import java.util.Map;

/** {@code cmsgpack}: values to and from MessagePackLibrary, without its binary and extension types. */
public final class MessagePackLibrary {

    /** A table below this depth is written as nil, which also ends a cycle. */
    private static final int MAX_DEPTH = 16;

    private final LuaStack stack;
    private final LuaStringBuilder sink;

    private MessagePackLibrary(LuaStack stack) {
        this.stack = stack;
        this.sink = new LuaStringBuilder(stack);
    }

    public static Namespace namespace() {
        return new Namespace(
                "cmsgpack",
                Map.of(
                        "pack", stack -> new MessagePackLibrary(stack).pack(),
                        "unpack", stack -> new MessagePackReader(stack).all(),
                        "unpack_one", stack -> new MessagePackReader(stack).some(1, stack.integerArgument(2, 0)),
                        "unpack_limit",
                                stack -> new MessagePackReader(stack)
                                        .some((long) stack.numberArgument(2), stack.integerArgument(3, 0))));
    }

    private int pack() {
        int count = stack.size();
        if (count == 0) {
            throw stack.badArgument(0, "MessagePack pack needs input.");
        }
        for (int position = 1; position <= count; position++) {
            write(position, 0);
        }
        sink.push();
        return 1;
    }

    private void write(int position, int depth) {
        switch (stack.type(position)) {
            case BOOLEAN -> sink.add(stack.isTrue(position) ? 0xc3 : 0xc2);
            case NUMBER -> writeNumber(stack.number(position));
            case STRING -> writeString(stack.string(position));
            case TABLE -> writeTable(position, depth);
            default -> sink.add(0xc0);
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

    private void writeString(Bytes string) {
        if (string.length() >= 32 && string.length() <= 0xff) {
            writeTagged(0xd9, string.length(), 1);
        } else {
            writeLength(string.length(), 32, 0xa0, 0xda);
        }
        sink.add(string);
    }

    private void writeTable(int table, int depth) {
        if (depth == MAX_DEPTH) {
            sink.add(0xc0);
            return;
        }
        TableShape shape = new TableShape(stack, table);
        if (shape.indexed && shape.highestIndex == shape.entries) {
            writeLength(shape.entries, 16, 0x90, 0xdc);
            int element = stack.size() + 1;
            for (int index = 1; index <= shape.entries; index++) {
                stack.pushElement(table, index);
                write(element, depth + 1);
                stack.pop();
            }
        } else {
            writeLength(shape.entries, 16, 0x80, 0xde);
            stack.forEach(table, (key, value) -> {
                write(key, depth + 1);
                write(value, depth + 1);
            });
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
        sink.addInteger(value, width, BIG_ENDIAN);
    }
}
