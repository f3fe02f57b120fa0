package io.mortise.lua.runtime;

import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps Lua's values within the host's memory limit. The JVM collects the garbage, so the account cannot know what is in
 * use. It adds up what is allocated, and once that could be too much, it measures what can still be reached. Between two
 * measurements the memory may grow by a quarter, which keeps their cost in proportion to the allocations.
 *
 * <p>Interpreters that share values share one account, and use it one at a time.
 */
public final class MemoryAccount {
    private static final int CHECK_INTERVAL = 256 << 10;

    private final Iterable<?> keptValues;
    /** The host of the interpreter that is running, if one is. */
    private @Nullable Host host;

    private @Nullable ToLongFunction<Reachability> roots;
    private long allocated;
    private long nextCheck = CHECK_INTERVAL;
    private long allocatedWhenMeasured;
    private long measured;
    private boolean hasWeakTables;

    /** An account of values that only a running interpreter keeps. */
    public MemoryAccount() {
        this(List.of());
    }

    /** The iterable gives the values that the host keeps between runs, whenever it is asked. */
    public MemoryAccount(Iterable<?> keptValues) {
        this.keptValues = keptValues;
    }

    /** Is called before about that many bytes are allocated. Throws {@link MemoryLimitException} if they may not be. */
    public void allocate(long bytes) {
        if (bytes > nextCheck - allocated) {
            check(bytes);
        }
        allocated += bytes;
    }

    /** Takes back bytes that the running builtin has allocated, and has dropped again. */
    public void release(long bytes) {
        allocated -= bytes;
    }

    /** The bytes that are in use, including the garbage since the last measurement. */
    public long estimate() {
        return measured + allocated - allocatedWhenMeasured;
    }

    /** Finds the bytes that are in use, and clears weak tables of garbage. It takes time in proportion to them. */
    public long measure() {
        Reachability walk = new Reachability();
        keptValues.forEach(walk::add);
        long unreachable = roots == null ? 0 : roots.applyAsLong(walk);
        measured = walk.finish() + unreachable;
        allocatedWhenMeasured = allocated;
        return measured;
    }

    /** Like {@link #estimate}, but measures if an eighth of that may be garbage. */
    public long closeEstimate() {
        return estimate() > measured + measured / 8 ? measure() : estimate();
    }

    /** All the bytes that have been allocated and not released. */
    long allocated() {
        return allocated;
    }

    /** An interpreter starts. The function adds what it can reach to a walk, and returns the bytes that it holds besides. */
    void beginRun(Host itsHost, ToLongFunction<Reachability> itsRoots) {
        host = itsHost;
        roots = itsRoots;
    }

    void endRun() {
        host = null;
        roots = null;
    }

    void noteWeakTable() {
        hasWeakTables = true;
    }

    private void check(long bytes) {
        Host limits = host;
        if (limits == null) {
            return;
        }
        long limit = limits.memoryLimit();
        long due = Math.max(hasWeakTables ? Math.min(limit, 2 * measured) : limit, measured + measured / 4);
        if (bytes > limit || (estimate() + bytes > due && measure() + bytes > limit)) {
            throw new MemoryLimitException(false);
        }
        if (!limits.hasRoomFor(bytes)) {
            throw new MemoryLimitException(true);
        }
        nextCheck = allocated + bytes + CHECK_INTERVAL;
    }
}
