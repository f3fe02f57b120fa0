package io.mortise.lua.runtime;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A coroutine. It has a stack of its own and needs no thread, because calls between Lua functions use no Java stack. */
public final class Coroutine extends HeapObject {
    final CallStack stack = new CallStack();
    Status status = Status.SUSPENDED;

    /** The interpreter's nesting while the coroutine's own code runs. It can yield only there. */
    int nesting;

    /** The coroutine that has resumed this one, while this one runs. */
    @Nullable
    Coroutine resumer;

    public Coroutine(LuaClosure body, Interpreter creator) {
        creator.memory().allocate(CallStack.INITIAL_SIZE);
        stack.environment = creator.threadEnvironment();
        stack.set(0, body);
    }

    public Status status() {
        return status;
    }

    @Override
    String typeName() {
        return "thread";
    }

    @Override
    long visit(Reachability walk) {
        if (status != Status.DEAD) {
            walk.add(stack.references[0]);
            walk.add(stack);
            walk.add(resumer);
        }
        return status == Status.DEAD ? CallStack.INITIAL_SIZE : 0;
    }

    /** The states that {@code coroutine.status} names. */
    public enum Status {
        SUSPENDED,
        RUNNING,
        NORMAL,
        DEAD;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
