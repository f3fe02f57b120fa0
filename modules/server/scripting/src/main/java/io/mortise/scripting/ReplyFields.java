package io.mortise.scripting;

import io.mortise.api.bytes.Bytes;
import io.mortise.lua.runtime.Interpreter;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;

/** The fields by which a table stands for a reply that Lua has no type for, as in <code>{ok = 'PONG'}</code>. */
final class ReplyFields {
    static final LuaString OK = LuaString.of("ok");
    static final LuaString ERROR = LuaString.of("err");
    static final LuaString DOUBLE = LuaString.of("double");
    static final LuaString BIG_NUMBER = LuaString.of("big_number");
    static final LuaString MAP = LuaString.of("map");
    static final LuaString SET = LuaString.of("set");
    static final LuaString VERBATIM = LuaString.of("verbatim_string");
    static final LuaString VERBATIM_FORMAT = LuaString.of("format");
    static final LuaString VERBATIM_TEXT = LuaString.of("string");
    static final int FORMAT_LENGTH = 3;

    /** Redis marks the error of a command so, and scripts that print the table show it. */
    static final LuaString ALREADY_COUNTED = LuaString.of("ignore_error_stats_update");

    private ReplyFields() {}

    /** A table with one field. */
    static LuaTable wrap(Interpreter lua, LuaString field, Object value) {
        LuaTable table = new LuaTable(lua.memory(), 0, 1);
        table.set(field, value);
        return table;
    }

    static LuaString copy(Interpreter lua, Bytes text) {
        return lua.newString(text.array(), text.offset(), text.length());
    }

    /** The string up to its first zero byte, where Redis ends a status or an error. */
    static Bytes asCString(LuaString string) {
        return Bytes.wrap(string.bytes(), 0, string.lengthInC());
    }
}
