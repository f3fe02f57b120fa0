package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;

/** The pages and blobs that belong to one value or one index. A page is copied on write while a frozen value shares it.
 * A space gets a number when it writes its first record. The number stays the same when the value moves to another key. */
final class PageSpace {

    /** The id of a page, or the number of a space, that has not been allocated yet. */
    static final long NONE = 0;

    final PageManager pages;
    private final Runnable onChange;
    private long number;

    PageSpace(PageManager pages, long number, Runnable onChange) {
        this.pages = pages;
        this.number = number;
        this.onChange = onChange;
    }

    /** A space without a change listener. */
    PageSpace(PageManager pages, long number) {
        this(pages, number, () -> {});
    }

    long number() {
        return number;
    }

    /** Reports that the part of the value that lies in its key's record has changed. */
    void changed() {
        onChange.run();
    }

    BTreeNode read(long id) {
        return pages.cache.read(id);
    }

    /** Stores a node in place of a page or of {@link #NONE}, and returns the id that it now has. */
    long write(long id, BTreeNode node) {
        long target = id;
        if (id == NONE || pages.pins.isShared(number, id)) {
            takeNumber();
            target = pages.allocate(1);
            if (id != NONE) {
                free(RecordReference.page(id));
            }
        }
        pages.cache.write(target, node);
        return target;
    }

    RecordReference writeBlob(Bytes bytes) {
        takeNumber();
        return pages.writeBlob(bytes);
    }

    void free(RecordReference reference) {
        if (!pages.pins.deferFree(number, reference)) {
            pages.free(reference);
        }
    }

    private void takeNumber() {
        if (number == NONE) {
            number = pages.allocate(1);
        }
    }
}
