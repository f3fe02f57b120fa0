package io.mortise.lua.runtime;

/** Ends a run that needs too much memory. Lua code cannot catch it. */
public final class MemoryLimitException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean heapFull;

    MemoryLimitException(boolean heapFull) {
        super(heapFull ? "the Java heap is full" : "the memory limit is reached", null, false, false);
        this.heapFull = heapFull;
    }

    /** Whether the Java heap has no room, although the run is within the host's limit. */
    public boolean isHeapFull() {
        return heapFull;
    }
}
