package io.mortise.scripting.lua;

/** Unwinds Java's frames to where Lua takes over. The error's value is on top of the stack. */
public final class LuaError extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Raises the value on top of the stack. */
    public LuaError() {
        super(null, null, false, false);
    }
}
