package io.mortise.lua.runtime;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One walk over all that Lua can reach. It adds up the memory, and then clears weak tables of what it has not met. */
final class Reachability {
    private static final int BOXED_NUMBER = 24;

    private final int mark = ThreadLocalRandom.current().nextInt() | 1;
    private final Deque<HeapObject> pending = new ArrayDeque<>();
    private final List<Runnable> cleanUps = new ArrayList<>();
    private long bytes;

    void add(@Nullable Object value) {
        if (value instanceof Double) {
            bytes += BOXED_NUMBER;
        } else if (value instanceof HeapObject object && object.mark != mark) {
            object.mark = mark;
            if (object.isString()) {
                bytes += object.visit(this);
            } else {
                pending.push(object);
            }
        }
    }

    /** Strings count as values, so a weak reference keeps them. */
    void add(@Nullable Object value, boolean isWeak) {
        if (!isWeak || (value instanceof HeapObject object && object.isString())) {
            add(value);
        }
    }

    void afterwards(Runnable cleanUp) {
        cleanUps.add(cleanUp);
    }

    /** For a clean-up: whether only weak references lead to the value. */
    boolean isGarbage(@Nullable Object value) {
        return value instanceof HeapObject object && object.mark != mark && !object.isShared();
    }

    /** Returns the bytes of all that has been added, and of all that can be reached from it. */
    long finish() {
        while (!pending.isEmpty()) {
            long size = pending.pop().visit(this);
            bytes += size;
        }
        cleanUps.forEach(Runnable::run);
        return bytes;
    }
}
