package io.mortise.engines.heap.memory;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A partition's pages for one slot size. The more the pool holds, the larger its new pages are. Thousands of nearly empty
 * pools therefore cost little memory, and a full pool has few pages to track. */
final class SizeClassPool {

    private static final int MIN_PAGE_SLOTS = 2;

    /** The search for a sparse page looks at this many. */
    private static final int SAMPLE = 16;

    private final Arena arena;
    private final Slabs slabs;
    private final int slotBytes;
    private final List<Page> withRoom = new ArrayList<>();
    private long usedSlots;
    private long freeSlots;

    SizeClassPool(Arena arena, Slabs slabs, int slotBytes) {
        this.arena = arena;
        this.slabs = slabs;
        this.slotBytes = slotBytes;
    }

    Arena arena() {
        return arena;
    }

    int slotBytes() {
        return slotBytes;
    }

    long usedBytes() {
        return usedSlots * slotBytes;
    }

    long allocate() {
        if (withRoom.isEmpty()) {
            addPage();
        }
        Page page = withRoom.get(withRoom.size() - 1);
        long address = page.allocate();
        usedSlots++;
        freeSlots--;
        if (page.freeCount() == 0) {
            removeFromFreeList(page);
        }
        return address;
    }

    /** A page that ends up empty is kept if it is the only room, so that a key that comes and goes takes no lock. */
    void free(Page page, long address) {
        if (page.freeCount() == 0) {
            addToFreeList(page);
        }
        page.free(address);
        usedSlots--;
        freeSlots++;
        if (page.usedCount() == 0 && withRoom.size() > 1) {
            withdraw(page);
            page.returnToPool();
        }
    }

    /** Whether there is more room than a new page would bring, and a sixteenth more than is used. */
    boolean isSparse() {
        return freeSlots * 16 > usedSlots && freeSlots * slotBytes > nextPool().pageBytes();
    }

    /** A page of a sparse size-class pool that is worth emptying. */
    Page sparsePage() {
        List<Page> sample = withRoom.subList(0, Math.min(SAMPLE, withRoom.size()));
        return Collections.max(sample, Comparator.comparingInt(Page::freeCount));
    }

    /** Moves the page's slots to other pages, and returns it to its pool. */
    void vacate(Page page, Arena.MoveListener listener) {
        // Room comes first, so that running out of memory leaves nothing half moved.
        while (freeSlots - page.freeCount() < page.usedCount()) {
            addPage();
        }
        withdraw(page);
        page.forEachUsed(from -> {
            long to = allocate();
            usedSlots--;
            System.arraycopy(slabs.array(from), Slabs.offset(from), slabs.array(to), Slabs.offset(to), slotBytes);
            listener.moved(from, to);
        });
        page.returnToPool();
    }

    private PagePool nextPool() {
        return slabs.pool(Math.max((long) MIN_PAGE_SLOTS * slotBytes, usedBytes() / 16));
    }

    private void addPage() {
        Page page = nextPool().lend(this);
        addToFreeList(page);
        freeSlots += page.slotCount();
    }

    private void withdraw(Page page) {
        if (page.freeCount() > 0) {
            removeFromFreeList(page);
        }
        freeSlots -= page.freeCount();
    }

    private void addToFreeList(Page page) {
        page.setFreeListIndex(withRoom.size());
        withRoom.add(page);
    }

    private void removeFromFreeList(Page page) {
        Page last = withRoom.get(withRoom.size() - 1);
        last.setFreeListIndex(page.freeListIndex());
        withRoom.set(page.freeListIndex(), last);
        withRoom.remove(withRoom.size() - 1);
    }
}
