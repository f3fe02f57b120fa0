package io.mortise.lua.runtime;

/** A function, written in Lua or in Java. */
public abstract sealed class LuaFunction extends HeapObject permits Builtin, LuaClosure {}
