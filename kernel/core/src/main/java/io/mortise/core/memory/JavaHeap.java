package io.mortise.core.memory;

import io.mortise.api.command.CommandException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Tells whether the Java heap has room. It measures rather than adds up, so it also sees what nobody counts: a snapshot's
 * old values, a bundle's tables, the unused ends of the collector's regions.
 *
 * <pre>
 * | data, and all else that lives on     | large buffers | new objects, and the collector's own room |
 * 0                                  dataLimit      bufferLimit                                   capacity
 * </pre>
 *
 * <p>What has survived a collection is cheap to read, but includes garbage. So the answer is yes while that stays within
 * a margin above the limit, and beyond that a full collection decides. The margin keeps collections apart while there is
 * room, and a quiet time does while there is none.
 */
public final class JavaHeap {

    public static final String FULL = "OOM command not allowed when the Java heap has no room for it.";

    /** Less than this is taken without asking. */
    public static final int LARGE = 256 << 10;

    private static final long SMALL_HEAP_RESERVE = 96 << 20;
    private static final long MIN_QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** The quiet time after a collection, as a multiple of its length. */
    private static final int QUIET_FACTOR = 20;

    private final List<MemoryPoolMXBean> lasting = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && !pool.getName().contains("Eden"))
            .toList();

    private final List<MemoryPoolMXBean> eden = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().contains("Eden"))
            .toList();
    private final long capacity = lasting.stream()
            .mapToLong(pool -> pool.getUsage().getMax())
            .filter(most -> most > 0)
            .max()
            .orElse(Runtime.getRuntime().maxMemory());

    private final long reserve = Math.max(capacity / 5, Math.min(capacity * 3 / 8, SMALL_HEAP_RESERVE));
    private final long dataLimit = capacity - reserve;
    private final long bufferLimit = dataLimit + reserve / 3;
    private final long margin = reserve / 6;

    // The last full collection, guarded by this.
    private long live;
    private long quietUntil = System.nanoTime();

    public long dataLimit() {
        return dataLimit;
    }

    public boolean hasRoomForData(long bytes) {
        return fits(bytes, dataLimit);
    }

    /** Buffers may go on a little after data has been refused, so that a full server can still be read. */
    public boolean hasRoomForBuffer(long bytes) {
        return fits(bytes, bufferLimit);
    }

    /** Like {@link #hasRoomForBuffer}, but a small buffer is allowed without a look at the heap. */
    public boolean mayAllocateBuffer(long bytes) {
        return bytes < LARGE || hasRoomForBuffer(bytes);
    }

    /** Has a buffer of that length made, or throws an {@code OOM} error if there is no room for it. */
    public <T> T buffer(long length, Supplier<T> maker) {
        if (length >= LARGE && (length > Integer.MAX_VALUE || !hasRoomForBuffer(length))) {
            throw new CommandException(FULL);
        }
        try {
            return maker.get();
        } catch (OutOfMemoryError fragmented) { // The room is there, but not in one piece. Only trying tells.
            throw new CommandException(FULL);
        }
    }

    /** Whether a heap that was full has room for data again. */
    public boolean hasRecovered() {
        return fitsOnceCollected(0, dataLimit);
    }

    /** Whether there is room for that many arrays, each in one piece. Only trying tells, so large ones take time. */
    public boolean hasRoomForArrays(int count, long length) {
        if (!hasRoomForData(count * length)) {
            return false;
        }
        byte[][] trial = new byte[length > margin / 2 && length < Integer.MAX_VALUE ? count : 0][];
        try {
            Arrays.setAll(trial, index -> new byte[(int) length]);
            return true;
        } catch (OutOfMemoryError fragmented) {
            return false;
        } finally {
            Reference.reachabilityFence(trial);
        }
    }

    /** Much has become garbage, so the last collection says nothing any more. */
    public synchronized void noteRelease() {
        live = 0;
    }

    public synchronized void collectUnlessQuiet() {
        if (!isQuiet()) {
            collect();
        }
    }

    private boolean fits(long bytes, long limit) {
        return bytes <= limit && (usedBefore(bytes) + bytes <= limit + margin || fitsOnceCollected(bytes, limit));
    }

    private synchronized boolean fitsOnceCollected(long bytes, long limit) {
        if (usedBefore(bytes) + bytes <= limit) {
            return true;
        }
        if (!isQuiet() || live + bytes <= limit) {
            collect();
        }
        return live + bytes <= limit;
    }

    private boolean isQuiet() {
        return System.nanoTime() - quietUntil < 0;
    }

    private void collect() {
        long start = System.nanoTime();
        System.gc();
        long end = System.nanoTime();
        live = used(lasting);
        quietUntil = end + Math.max(MIN_QUIET_NANOS, QUIET_FACTOR * (end - start));
    }

    /**
     * What counts as used when that many bytes are wanted. Data that has not been through a collection yet is left out
     * for a small amount, which the margin absorbs. A large amount could overfill the heap together with that data.
     */
    private long usedBefore(long bytes) {
        return used(lasting) + (bytes > margin ? used(eden) : 0);
    }

    private static long used(List<MemoryPoolMXBean> pools) {
        long total = 0;
        for (MemoryPoolMXBean pool : pools) {
            total += pool.getUsage().getUsed();
        }
        return total;
    }
}
