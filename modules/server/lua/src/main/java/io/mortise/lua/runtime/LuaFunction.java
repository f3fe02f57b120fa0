package io.mortise.lua.runtime;

/** A function, written in Lua or in Java. */
public abstract class LuaFunction extends HeapObject {

    LuaFunction() {}

    @Override
    final String typeName() {
        return "function";
    }
}
