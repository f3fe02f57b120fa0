package io.mortise.scripting.library;

import io.mortise.lua.library.LuaBuffer;
import io.mortise.lua.number.NumberFormatter;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaError;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.lua.runtime.Userdata;
import io.mortise.lua.runtime.Values;
import io.mortise.scripting.library.JsonOptions.Option;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Writes the first argument as JSON. Strings may hold any bytes, and those above 127 are copied as they are. */
final class JsonWriter {
    static final String ESCAPED = "\"\\/\b\f\n\r\t";
    static final String ESCAPES = "\"\\/bfnrt";

    private final Invocation call;
    private final JsonOptions options;
    private final LuaBuffer sink;

    JsonWriter(Invocation call, JsonOptions options) {
        this.call = call;
        this.options = options;
        this.sink = new LuaBuffer(call.interpreter());
    }

    int encode() {
        write(call.get(1), 0);
        return call.result(sink.toLuaString());
    }

    private void write(@Nullable Object value, int depth) {
        if (value instanceof LuaString string) {
            writeString(string.bytes());
        } else if (value instanceof Double number) {
            writeNumber(number);
        } else if (value instanceof LuaTable table) {
            writeTable(table, depth + 1);
        } else if (value instanceof Boolean truth) {
            sink.add(truth.toString());
        } else if (value == null || value instanceof Userdata) {
            sink.add("null");
        } else {
            throw refusal(value, "type not supported");
        }
    }

    private void writeNumber(double number) {
        int invalid = options.get(Option.ENCODE_INVALID);
        if (Double.isFinite(number)) {
            sink.add(NumberFormatter.format(number, options.get(Option.PRECISION)));
        } else if (invalid == JsonOptions.OFF) {
            throw refusal(number, "must not be NaN or Inf");
        } else {
            sink.add(
                    invalid == JsonOptions.AS_NULL
                            ? "null"
                            : Double.isNaN(number) ? "nan" : number < 0 ? "-inf" : "inf");
        }
    }

    private void writeString(byte[] string) {
        int copied = 0;
        sink.add('"');
        for (int index = 0; index < string.length; index++) {
            int character = string[index] & 0xff;
            if (character < ' ' || character == '"' || character == '\\' || character == '/' || character == 127) {
                int escape = ESCAPED.indexOf(character);
                sink.add(string, copied, index - copied);
                sink.add('\\');
                sink.add(
                        escape >= 0
                                ? ESCAPES.substring(escape, escape + 1)
                                : "u" + HexFormat.of().toHexDigits((char) character));
                copied = index + 1;
            }
        }
        sink.add(string, copied, string.length - copied);
        sink.add('"');
    }

    private void writeTable(LuaTable table, int depth) {
        if (depth > Math.min(options.get(Option.ENCODE_DEPTH), JsonOptions.MAX_DEPTH)) {
            throw call.error("Cannot serialise, excessive nesting (" + depth + ")");
        }
        TableShape shape = new TableShape(call, table);
        if (shape.indexed && shape.entries > 0 && !isTooSparse(table, shape)) {
            for (int index = 0; index < shape.highestIndex; index++) {
                sink.add(index == 0 ? '[' : ',');
                write(table.get(index + 1), depth);
            }
            sink.add(']');
        } else {
            writeObject(table, depth);
        }
    }

    private boolean isTooSparse(LuaTable table, TableShape shape) {
        long ratio = options.get(Option.SPARSE_RATIO);
        boolean sparse = ratio > 0
                && shape.highestIndex > shape.entries * ratio
                && shape.highestIndex > options.get(Option.SPARSE_SAFE);
        if (sparse && options.get(Option.SPARSE_AS_OBJECT) == JsonOptions.OFF) {
            throw refusal(table, "excessively sparse array");
        }
        return sparse;
    }

    private void writeObject(LuaTable table, int depth) {
        sink.add('{');
        int start = sink.size();
        for (int position = table.nextPosition(0); position >= 0; position = table.nextPosition(position + 1)) {
            if (sink.size() > start) {
                sink.add(',');
            }
            writeKey(table.keyAt(position));
            sink.add(':');
            write(table.valueAt(position), depth);
        }
        sink.add('}');
    }

    private void writeKey(Object key) {
        if (key instanceof LuaString string) {
            writeString(string.bytes());
        } else if (key instanceof Double number) {
            sink.add('"');
            writeNumber(number);
            sink.add('"');
        } else {
            throw refusal(key, "table key must be a number or string");
        }
    }

    private LuaError refusal(Object value, String reason) {
        return call.error("Cannot serialise " + Values.typeName(value) + ": " + reason);
    }
}
