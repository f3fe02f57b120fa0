package io.mortise.lua.runtime;

import org.jspecify.annotations.Nullable;

/** An error that {@code pcall} can catch. */
public final class LuaError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient @Nullable Object value;

    /** An error with any Lua value. */
    public LuaError(@Nullable Object value) {
        super(null, null, false, false);
        this.value = value;
    }

    /** An error with exactly that text, and no position. */
    public static LuaError of(String message) {
        return new LuaError(LuaString.of(message));
    }

    public @Nullable Object value() {
        return value;
    }

    @Override
    public String getMessage() {
        return String.valueOf(value);
    }
}
