package io.mortise.lua.library;

import io.mortise.lua.runtime.Builtin;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.lua.runtime.MemoryAccount;
import org.jspecify.annotations.Nullable;

/** Builds a table of builtins and constants. */
public final class Library {
    private final LuaTable table;

    /** A library that counts towards no memory limit. */
    public Library() {
        this(new MemoryAccount());
    }

    public Library(MemoryAccount memory) {
        table = new LuaTable(memory);
    }

    /** A library with room for that many fields. The room decides the order in which {@code pairs} lists them. */
    public Library(int fields) {
        table = new LuaTable(new MemoryAccount(), 0, fields);
    }

    public Library function(String name, Builtin.Body body) {
        return value(name, new Builtin(body));
    }

    /** Sets a field to a Lua value, or removes the field with null. */
    public Library value(String name, @Nullable Object value) {
        table.set(LuaString.of(name), value);
        return this;
    }

    public Library text(String name, String text) {
        return value(name, LuaString.of(text));
    }

    public Library number(String name, double number) {
        return value(name, number);
    }

    /** The table itself, which later calls still change. */
    public LuaTable table() {
        return table;
    }
}
