package io.mortise.scripting.library;

import io.mortise.api.bytes.Bytes;
import io.mortise.lua.library.Library;
import io.mortise.lua.library.LuaBuffer;
import io.mortise.lua.number.Casts;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.Values;

/** {@code struct}: values to and from the bytes of a C structure. */
public final class StructLibrary {

    private StructLibrary() {}

    public static Library create() {
        return new Library()
                .function("pack", StructLibrary::pack)
                .function("unpack", StructLibrary::unpack)
                .function("size", StructLibrary::size);
    }

    private static int pack(Invocation call) {
        StructFormat layout = new StructFormat(call);
        LuaBuffer sink = new LuaBuffer(call.interpreter());
        int argument = 2;
        while (layout.next()) {
            LuaIntegers.write(sink, 0, layout.padding(sink.size()), layout.order());
            switch (layout.option()) {
                case 'x' -> sink.add(0);
                case 'c', 's' -> packString(call, argument++, layout, sink);
                default ->
                    LuaIntegers.write(
                            sink,
                            bits(call.number(present(call, argument++, "number")), layout.option()),
                            layout.width(),
                            layout.order());
            }
        }
        return call.result(sink.toLuaString());
    }

    /** Redis reports a missing argument as nil. */
    private static int present(Invocation call, int position, String type) {
        if (position > call.count()) {
            throw call.argumentError(position, type + " expected, got nil");
        }
        return position;
    }

    private static long bits(double number, char option) {
        return switch (option) {
            case 'f' -> Float.floatToRawIntBits((float) number);
            case 'd' -> Double.doubleToRawLongBits(number);
            default -> Casts.toUnsigned(number);
        };
    }

    private static void packString(Invocation call, int argument, StructFormat layout, LuaBuffer sink) {
        LuaString string = call.string(present(call, argument, "string"));
        if (string.length() < layout.width()) {
            throw call.argumentError(argument + 1, "string too short");
        }
        sink.add(string.bytes(), 0, layout.width() == 0 ? string.length() : layout.width());
        if (layout.option() == 's') {
            sink.add(0);
        }
    }

    /** Returns the values, and then the position after them. */
    private static int unpack(Invocation call) {
        StructFormat layout = new StructFormat(call);
        Bytes data = Bytes.wrap(call.string(2).bytes());
        long position = call.longInteger(3, 1) - 1;
        if (position < 0) {
            throw call.argumentError(3, "offset must be 1 or greater");
        }
        while (layout.next()) {
            call.requireRoomFor(2, "too many results");
            position += layout.padding(position);
            long width = layout.option() == 'c' && layout.width() == 0 ? popWidth(call) : layout.width();
            if (position < 0 || width < 0 || width > data.length() - position) {
                throw call.argumentError(2, "data string too short");
            }
            position += unpackValue(call, layout, data.slice((int) position, data.length()), (int) width);
        }
        call.push((double) position + 1);
        return call.pushed();
    }

    /** Pushes the value at the start of the data, and returns how many bytes it took. */
    private static int unpackValue(Invocation call, StructFormat layout, Bytes data, int width) {
        Bytes field = data.slice(0, width);
        switch (layout.option()) {
            case 'x' -> {}
            case 'c' -> call.push(copy(call, field));
            case 'f' -> call.push((double) Float.intBitsToFloat((int) LuaIntegers.bits(field, layout.order())));
            case 'd' -> call.push(Double.longBitsToDouble(LuaIntegers.bits(field, layout.order())));
            case 'b', 'h', 'i', 'l' -> call.push(LuaIntegers.signed(field, layout.order()));
            case 's' -> {
                int end = data.indexOf(0, 0);
                if (end < 0) {
                    throw call.error("unfinished string in data");
                }
                call.push(copy(call, data.slice(0, end)));
                return end + 1;
            }
            default -> call.push(LuaIntegers.unsigned(field, layout.order()));
        }
        return width;
    }

    private static LuaString copy(Invocation call, Bytes field) {
        return call.interpreter().newString(field.array(), field.offset(), field.length());
    }

    private static long popWidth(Invocation call) {
        Double width = call.pushed() == 0 ? null : Values.toNumber(call.pop());
        if (width == null) {
            throw call.error("format 'c0' needs a previous size");
        }
        return Casts.toUnsigned(width);
    }

    private static int size(Invocation call) {
        StructFormat layout = new StructFormat(call);
        long size = 0;
        while (layout.next()) {
            if (layout.width() == 0 && (layout.option() == 's' || layout.option() == 'c')) {
                throw call.argumentError(1, "option '" + (layout.option() == 's' ? "s" : "c0") + "' has no fixed size");
            }
            size += layout.padding(size) + (long) layout.width();
        }
        return call.result((double) size);
    }
}
