package io.mortise.lua.runtime;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The fields of a metatable. */
public enum Metamethod {
    ADD,
    SUB,
    MUL,
    DIV,
    MOD,
    POW,
    UNM,
    CONCAT,
    EQ,
    LT,
    LE,
    INDEX,
    NEWINDEX,
    CALL,
    MODE,
    METATABLE,
    TOSTRING;

    @SuppressWarnings("ImmutableEnumChecker") // Only its cached hash changes.
    private final LuaString key = LuaString.of("__" + name().toLowerCase(Locale.ROOT));

    public LuaString key() {
        return key;
    }

    /** The field's value in the metatable, or null. */
    public @Nullable Object in(@Nullable LuaTable metatable) {
        return metatable == null ? null : metatable.get(key);
    }
}
