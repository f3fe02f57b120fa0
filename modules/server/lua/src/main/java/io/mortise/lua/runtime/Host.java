package io.mortise.lua.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The program that embeds an interpreter. A method may throw anything but a {@link LuaError} to end the run. */
public interface Host {
    /** Is called every few microseconds while code runs, also within a long builtin. */
    void poll();

    /** The most bytes that the values which Lua can still reach may take. */
    long memoryLimit();

    /** Is asked now and then, and before each large allocation, whether the Java heap can give that many more bytes. */
    default boolean hasRoomFor(long bytes) {
        return true;
    }

    /** The values that the host keeps for this run. They count towards the memory limit. */
    default Iterable<?> keptValues() {
        return List.of();
    }

    /** The value of a global that is not in the table of globals, or null to go on with that table's metatable. */
    default @Nullable Object global(LuaString name) {
        return null;
    }

    /**
     * After how many calls and turns of its loops a function is compiled to a JVM class. By default, interpreting it has by
     * then cost about as much as the JVM's compilers will.
     */
    default int usesBeforeCompiling() {
        return 500_000;
    }
}
