package io.mortise.scripting.lua;

import java.util.List;
import java.util.Locale;

/** The types of values, in the order of Lua's codes for them. */
public enum LuaType {
    /** A position past the top of the stack. */
    NO_VALUE,
    NIL,
    BOOLEAN,
    /** The only one that scripts meet is {@code cjson.null}. */
    LIGHT_USERDATA,
    NUMBER,
    STRING,
    TABLE,
    FUNCTION,
    USERDATA,
    THREAD;

    private static final List<LuaType> ALL = List.of(values());

    static LuaType of(int code) {
        return ALL.get(code + 1);
    }

    public boolean isAbsent() {
        return this == NO_VALUE || this == NIL;
    }

    /** Whether Lua takes it for a string. */
    public boolean isText() {
        return this == STRING || this == NUMBER;
    }

    /** The name in Lua's errors. */
    public String label() {
        return this == LIGHT_USERDATA
                ? "userdata"
                : name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
