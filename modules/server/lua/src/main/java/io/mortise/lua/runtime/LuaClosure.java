package io.mortise.lua.runtime;

import org.jspecify.annotations.Nullable;

/** A function that is written in Lua, with the variables that it has captured. */
public final class LuaClosure extends LuaFunction {
    private static final Object[] NO_UPVALUES = {};

    final Prototype prototype;
    final @Nullable Object[] upvalues;

    /** Its table of globals, or null for those of whichever interpreter runs it. */
    @Nullable
    LuaTable environment;

    /** The function of a compiled chunk. */
    public LuaClosure(Prototype prototype) {
        this.prototype = prototype;
        this.upvalues = prototype.captures.length == 0 ? NO_UPVALUES : new Object[prototype.captures.length];
    }

    public @Nullable LuaTable environment() {
        return environment;
    }

    public void setEnvironment(@Nullable LuaTable table) {
        environment = table;
    }

    static long sizeOf(Prototype prototype) {
        return 32 + 8L * prototype.captures.length;
    }

    @Override
    long visit(Reachability walk) {
        walk.add(prototype);
        walk.add(environment);
        for (Object upvalue : upvalues) {
            walk.add(upvalue);
        }
        return sizeOf(prototype);
    }
}
