package io.mortise.engines.heap.memory;

import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The slots of one partition. It has one caller at a time, and takes a lock only to borrow or return a page. A slot
 * stays where it is until it is freed or {@link #compact} moves it.
 */
public final class Arena {

    public static final int MAX_SLOT_BYTES = 2048;

    /** One round of compaction starts on no further page after about this many moves. */
    private static final int MOVES_PER_ROUND = 512;

    /** What returning a page costs, counted in moves. */
    private static final int PAGE_COST = 4;

    private final Slabs slabs;
    private final Queue<Page> recalled = new ConcurrentLinkedQueue<>();
    private @Nullable SizeClassPool[] pools = new SizeClassPool[0];
    private volatile boolean sparse;

    public Arena(Slabs slabs) {
        this.slabs = slabs;
    }

    /** The size of the slot that {@link #allocate} gives for that many bytes. */
    public static int slotBytes(int bytes) {
        return SizeClasses.slotBytes(SizeClasses.of(bytes));
    }

    /** The address of a slot with any content. */
    public long allocate(int bytes) {
        int sizeClass = SizeClasses.of(bytes);
        if (sizeClass >= pools.length) {
            pools = Arrays.copyOf(pools, sizeClass + 1);
        }
        SizeClassPool pool = pools[sizeClass];
        if (pool == null) {
            pool = new SizeClassPool(this, slabs, SizeClasses.slotBytes(sizeClass));
            pools[sizeClass] = pool;
        }
        return pool.allocate();
    }

    public void free(long address) {
        Page page = slabs.page(address);
        page.owner().free(page, address);
        if (!sparse && page.owner().isSparse()) {
            sparse = true;
        }
    }

    /** Whether {@link #compact} may have work. Safe on any thread. */
    public boolean needsCompaction() {
        return sparse || !recalled.isEmpty();
    }

    /** Empties and returns a few pages that are sparse or recalled. */
    public void compact(MoveListener listener) {
        int moves = 0;
        while (moves < MOVES_PER_ROUND) {
            Page page = nextToVacate();
            if (page == null) {
                sparse = false;
                return;
            }
            moves += PAGE_COST;
            if (!page.isReturned()) {
                moves += page.usedCount();
                page.owner().vacate(page, listener);
                sparse = true;
            }
        }
    }

    /** The bytes of the slots in use. */
    public long usedBytes() {
        long total = 0;
        for (SizeClassPool pool : pools) {
            total += pool == null ? 0 : pool.usedBytes();
        }
        return total;
    }

    /** Asks the arena to empty the page and return it to its slab. Safe on any thread. */
    void recall(Page page) {
        recalled.add(page);
    }

    private @Nullable Page nextToVacate() {
        if (!recalled.isEmpty()) {
            return recalled.remove();
        }
        for (SizeClassPool pool : pools) {
            if (pool != null && pool.isSparse()) {
                return pool.sparsePage();
            }
        }
        return null;
    }

    /** Is told that a slot's bytes are now at another address. */
    @FunctionalInterface
    public interface MoveListener {
        void moved(long from, long to);
    }
}
