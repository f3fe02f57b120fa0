package io.mortise.engines.heap.memory;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Lends a store's pages of one size to its partitions, on any thread.
 *
 * <p>Slabs start small and grow with the pool, up to just under 4 MB: G1 gives such an array regions of its own, fills
 * them, and never copies it. When the other slabs could hold the pages of the emptiest with room to spare, that one is
 * drained: it lends no more, its pages are recalled, and it goes to the garbage collector with the last of them.
 */
final class PagePool {

    /** Leaves room for the array's header and its padding. */
    private static final int FULL_SLAB_BYTES = (4 << 20) - 64 - Slabs.READABLE_BYTES;

    /** The size of a pool whose next slab is a full one. */
    private static final int GROWN_BYTES = 4 << 20;

    private static final int MIN_SLAB_PAGES = 4;

    private final Slabs slabs;
    private final int pageBytes;
    private final List<Slab> serving = new ArrayList<>();
    private final Set<Slab> withRoom = new LinkedHashSet<>();

    /** The pages of the serving slabs, lent or not. */
    private long capacity;

    /** The pages that are lent, those of draining slabs included. */
    private long lent;

    PagePool(Slabs slabs, int pageBytes) {
        this.slabs = slabs;
        this.pageBytes = pageBytes;
    }

    int pageBytes() {
        return pageBytes;
    }

    synchronized Page lend(SizeClassPool owner) {
        if (withRoom.isEmpty()) {
            addSlab();
        }
        Slab slab = withRoom.iterator().next();
        Page page = slab.lend(owner);
        lent++;
        if (slab.isFull()) {
            withRoom.remove(slab);
        }
        return page;
    }

    synchronized void takeBack(Page page) {
        Slab slab = page.slab();
        slab.takeBack(page);
        lent--;
        if (slab.isDraining()) {
            dropIfEmpty(slab);
        } else {
            withRoom.add(slab);
        }
        while (capacity - lent > nextSlabPages() * 3L / 2 + capacity / 32) {
            drain(Collections.min(serving, Comparator.comparingDouble(PagePool::fullness)));
        }
    }

    private void addSlab() {
        Slab slab = slabs.add(this, nextSlabPages());
        serving.add(slab);
        withRoom.add(slab);
        capacity += slab.pageCount();
    }

    private int nextSlabPages() {
        return lent * pageBytes >= GROWN_BYTES ? FULL_SLAB_BYTES / pageBytes : Math.max(MIN_SLAB_PAGES, (int) lent / 8);
    }

    private void drain(Slab slab) {
        serving.remove(slab);
        withRoom.remove(slab);
        capacity -= slab.pageCount();
        slab.drain();
        dropIfEmpty(slab);
    }

    private void dropIfEmpty(Slab slab) {
        if (slab.lentCount() == 0) {
            slabs.remove(slab);
        }
    }

    private static double fullness(Slab slab) {
        return (double) slab.lentCount() / slab.pageCount();
    }
}
