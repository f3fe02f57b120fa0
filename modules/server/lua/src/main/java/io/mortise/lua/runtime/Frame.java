package io.mortise.lua.runtime;

import io.mortise.lua.bytecode.Instruction;
import org.jspecify.annotations.Nullable;

/** One running call. Its function is in the slot where its results go, and its own values start at {@link #base}. */
abstract class Frame {
    final CallStack stack;
    final @Nullable Frame caller;
    final int depth;
    final int resultSlot;

    /** How many results the caller wants, or {@link Instruction#MULTIPLE}. */
    final int wanted;

    final int base;

    /** A call from the frame that is on top of the stack. */
    Frame(CallStack stack, int resultSlot, int wanted, int base) {
        this.stack = stack;
        this.caller = stack.frame;
        this.depth = caller == null ? 1 : caller.depth + 1;
        this.resultSlot = resultSlot;
        this.wanted = wanted;
        this.base = base;
    }

    /** The first slot above the frame's values. */
    abstract int limit();
}
