package io.mortise.engines.heap.memory;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One array, cut into pages of one size. Its pool's lock guards it, but a page's owner may look that page up. */
final class Slab {

    private final PagePool pool;
    private final int number;
    private final byte[] array;
    private final @Nullable Page[] pages;
    private final BitSet lent = new BitSet();
    private int lentCount;
    private boolean draining;

    Slab(PagePool pool, int number, int pageCount) {
        this.pool = pool;
        this.number = number;
        this.array = new byte[pageCount * pool.pageBytes() + Slabs.READABLE_BYTES];
        this.pages = new Page[pageCount];
    }

    PagePool pool() {
        return pool;
    }

    int number() {
        return number;
    }

    byte[] array() {
        return array;
    }

    int pageCount() {
        return pages.length;
    }

    int lentCount() {
        return lentCount;
    }

    boolean isFull() {
        return lentCount == pages.length;
    }

    boolean isDraining() {
        return draining;
    }

    Page pageAt(int offset) {
        return requireNonNull(pages[offset / pool.pageBytes()]);
    }

    Page lend(SizeClassPool owner) {
        int index = lent.nextClearBit(0);
        Page page = new Page(this, index * pool.pageBytes(), owner);
        pages[index] = page;
        lent.set(index);
        lentCount++;
        return page;
    }

    void takeBack(Page page) {
        int index = page.start() / pool.pageBytes();
        pages[index] = null;
        lent.clear(index);
        lentCount--;
    }

    /** Asks the owner of each page to return it. */
    void drain() {
        draining = true;
        for (Page page : pages) {
            if (page != null) {
                page.owner().arena().recall(page);
            }
        }
    }
}
