package io.mortise.lua.runtime;

import io.mortise.lua.bytecode.Instruction;
import org.jspecify.annotations.Nullable;

/** One running call. Its function is in the slot where its results go, and its own values start at {@link #base}. */
abstract sealed class Frame permits Invocation, LuaFrame {
    final @Nullable Frame caller;
    final int depth;
    final int resultSlot;

    /** How many results the caller wants, or {@link Instruction#MULTIPLE}. */
    final int wanted;

    final int base;

    Frame(@Nullable Frame caller, int resultSlot, int wanted, int base) {
        this.caller = caller;
        this.depth = caller == null ? 1 : caller.depth + 1;
        this.resultSlot = resultSlot;
        this.wanted = wanted;
        this.base = base;
    }

    /** The first slot above the frame's values. */
    abstract int limit();
}
