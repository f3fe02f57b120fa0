package io.mortise.scripting.library;

import io.mortise.api.bytes.Bytes;
import io.mortise.scripting.library.JsonLibrary.Option;
import io.mortise.scripting.lua.LuaError;
import io.mortise.scripting.lua.LuaStack;
import io.mortise.scripting.lua.LuaType;
import java.util.HexFormat;

/** Writes the first argument as JSON. Strings may hold any bytes, and those above 127 are copied as they are. */
final class JsonWriter {

    static final String ESCAPED = "\"\\/\b\f\n\r\t";
    static final String ESCAPES = "\"\\/bfnrt";

    private final LuaStack stack;
    private final JsonLibrary options;
    private final LuaStringBuilder sink;
    private final int precision;

    JsonWriter(LuaStack stack, JsonLibrary options) {
        this.stack = stack;
        this.options = options;
        this.sink = new LuaStringBuilder(stack);
        this.precision = options.get(Option.PRECISION);
    }

    int encode() {
        write(1, 0);
        sink.push();
        return 1;
    }

    private void write(int position, int depth) {
        switch (stack.type(position)) {
            case NIL, LIGHT_USERDATA -> sink.add("null");
            case BOOLEAN -> sink.add(stack.isTrue(position) ? "true" : "false");
            case NUMBER -> writeNumber(position);
            case STRING -> writeString(stack.string(position));
            case TABLE -> writeTable(position, depth + 1);
            default -> throw refusal(position, "type not supported");
        }
    }

    private void writeNumber(int position) {
        double number = stack.number(position);
        int invalid = options.get(Option.ENCODE_INVALID);
        if (Double.isFinite(number)) {
            boolean plain = number != 0 && number == Math.rint(number) && Math.abs(number) < Math.pow(10, precision);
            sink.add(plain ? Bytes.of((long) number) : stack.format("%." + precision + "g", number));
        } else if (invalid == JsonLibrary.OFF) {
            throw refusal(position, "must not be NaN or Inf");
        } else {
            sink.add(
                    invalid == JsonLibrary.AS_NULL
                            ? "null"
                            : Double.isNaN(number) ? "nan" : number < 0 ? "-inf" : "inf");
        }
    }

    private void writeString(Bytes string) {
        sink.add('"');
        for (int index = 0; index < string.length(); index++) {
            int character = string.at(index) & 0xff;
            if (character >= ' ' && character != '"' && character != '\\' && character != '/' && character != 127) {
                sink.add(character);
            } else {
                int escape = ESCAPED.indexOf(character);
                sink.add("\\"
                        + (escape >= 0
                                ? ESCAPES.charAt(escape)
                                : "u" + HexFormat.of().toHexDigits((char) character)));
            }
        }
        sink.add('"');
    }

    private void writeTable(int table, int depth) {
        if (depth > options.get(Option.ENCODE_DEPTH) || !stack.hasRoom()) {
            throw stack.error("Cannot serialise, excessive nesting (" + depth + ")");
        }
        TableShape shape = new TableShape(stack, table);
        if (shape.indexed && shape.entries > 0 && !isTooSparse(table, shape)) {
            writeArray(table, shape.highestIndex, depth);
        } else {
            writeObject(table, depth);
        }
    }

    private boolean isTooSparse(int table, TableShape shape) {
        long ratio = options.get(Option.SPARSE_RATIO);
        boolean sparse = ratio > 0
                && shape.highestIndex > shape.entries * ratio
                && shape.highestIndex > options.get(Option.SPARSE_SAFE);
        if (sparse && options.get(Option.SPARSE_AS_OBJECT) == JsonLibrary.OFF) {
            throw refusal(table, "excessively sparse array");
        }
        return sparse;
    }

    private void writeArray(int table, int length, int depth) {
        int element = stack.size() + 1;
        for (int index = 0; index < length; index++) {
            sink.add(index == 0 ? '[' : ',');
            stack.pushElement(table, index + 1);
            write(element, depth);
            stack.pop();
        }
        sink.add(']');
    }

    private void writeObject(int table, int depth) {
        sink.add('{');
        int start = sink.size();
        stack.forEach(table, (key, value) -> {
            if (sink.size() > start) {
                sink.add(',');
            }
            writeKey(key);
            sink.add(':');
            write(value, depth);
        });
        sink.add('}');
    }

    private void writeKey(int key) {
        LuaType type = stack.type(key);
        if (type == LuaType.STRING) {
            writeString(stack.string(key));
        } else if (type == LuaType.NUMBER) {
            sink.add('"');
            writeNumber(key);
            sink.add('"');
        } else {
            throw refusal(key, "table key must be a number or string");
        }
    }

    private LuaError refusal(int position, String reason) {
        return stack.error("Cannot serialise " + stack.type(position).label() + ": " + reason);
    }
}
