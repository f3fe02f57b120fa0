package io.mortise.lua.runtime;

/** Something that takes memory, as a {@link Reachability} walk sees it. */
abstract class HeapObject {
    /** The last walk that has counted it. Threads may race for a shared object's mark, and then count it twice. */
    int mark;

    /** Passes what the object refers to on to the walk, and returns about how many bytes it takes itself. */
    abstract long visit(Reachability walk);

    /** What the function {@code type} returns, if this is a value of Lua. */
    String typeName() {
        return "userdata";
    }

    /** Whether it refers to nothing else and is compared by its content, so that a weak reference keeps it too. */
    boolean isString() {
        return false;
    }

    /** Whether other threads may use it too. It is then never taken for garbage. */
    boolean isShared() {
        return false;
    }
}
