package io.mortise.scripting.library;

import io.mortise.api.bytes.Bytes;
import io.mortise.scripting.lua.LuaStack;
import io.mortise.scripting.lua.Namespace;
import java.util.Map;

/** {@code struct}: values to and from the bytes of a C structure. */
public final class StructLibrary {

    private StructLibrary() {}

    public static Namespace namespace() {
        return new Namespace(
                "struct",
                Map.of("pack", StructLibrary::pack, "unpack", StructLibrary::unpack, "size", StructLibrary::size));
    }

    private static int pack(LuaStack stack) {
        StructFormat layout = new StructFormat(stack);
        LuaStringBuilder sink = new LuaStringBuilder(stack);
        stack.pushNil(); // What a missing argument is reported as.
        int argument = 2;
        while (layout.next()) {
            sink.addInteger(0, layout.padding(sink.size()), layout.order());
            switch (layout.option()) {
                case 'x' -> sink.add(0);
                case 'c', 's' -> packString(stack, argument++, layout, sink);
                default ->
                    sink.addInteger(
                            bits(stack.numberArgument(argument++), layout.option()), layout.width(), layout.order());
            }
        }
        sink.push();
        return 1;
    }

    private static long bits(double number, char option) {
        return switch (option) {
            case 'f' -> Float.floatToRawIntBits((float) number);
            case 'd' -> Double.doubleToRawLongBits(number);
            default -> number < 0x1p63 ? (long) number : (long) (number - 0x1p64);
        };
    }

    private static void packString(LuaStack stack, int argument, StructFormat layout, LuaStringBuilder sink) {
        Bytes string = stack.stringArgument(argument);
        if (string.length() < layout.width()) {
            throw stack.badArgument(argument + 1, "string too short");
        }
        sink.add(layout.width() == 0 ? string : string.slice(0, layout.width()));
        if (layout.option() == 's') {
            sink.add(0);
        }
    }

    /** Returns the values, and then the position after them. */
    private static int unpack(LuaStack stack) {
        StructFormat layout = new StructFormat(stack);
        Bytes data = stack.stringArgument(2);
        long position = stack.integerArgument(3, 1) - 1;
        if (position < 0) {
            throw stack.badArgument(3, "offset must be 1 or greater");
        }
        stack.dropAbove(0);
        while (layout.next()) {
            stack.requireRoom();
            position += layout.padding(position);
            long width = layout.option() == 'c' && layout.width() == 0 ? popWidth(stack) : layout.width();
            if (position < 0 || width < 0 || width > data.length() - position) {
                throw stack.badArgument(2, "data string too short");
            }
            position += unpackValue(stack, layout, data.slice((int) position, data.length()), (int) width);
        }
        stack.push((double) position + 1);
        return stack.size();
    }

    /** Pushes the value at the start of the data, and returns how many bytes it took. */
    private static int unpackValue(LuaStack stack, StructFormat layout, Bytes data, int width) {
        Bytes field = data.slice(0, width);
        switch (layout.option()) {
            case 'x' -> {}
            case 'c' -> stack.push(field);
            case 'f' -> stack.push(Float.intBitsToFloat((int) LuaIntegers.bits(field, layout.order())));
            case 'd' -> stack.push(Double.longBitsToDouble(LuaIntegers.bits(field, layout.order())));
            case 'b', 'h', 'i', 'l' -> stack.push(LuaIntegers.signed(field, layout.order()));
            case 's' -> {
                int end = data.indexOf(0, 0);
                if (end < 0) {
                    throw stack.error("unfinished string in data");
                }
                stack.push(data.slice(0, end));
                return end + 1;
            }
            default -> stack.push(LuaIntegers.unsigned(field, layout.order()));
        }
        return width;
    }

    private static long popWidth(LuaStack stack) {
        if (stack.size() == 0 || !stack.isNumeric(-1)) {
            throw stack.error("format 'c0' needs a previous size");
        }
        long width = (long) stack.number(-1);
        stack.pop();
        return width;
    }

    private static int size(LuaStack stack) {
        StructFormat layout = new StructFormat(stack);
        long size = 0;
        while (layout.next()) {
            if (layout.width() == 0 && (layout.option() == 's' || layout.option() == 'c')) {
                throw stack.badArgument(1, "option '" + (layout.option() == 's' ? "s" : "c0") + "' has no fixed size");
            }
            size += layout.padding(size) + (long) layout.width();
        }
        stack.push((double) size);
        return 1;
    }
}
