package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;

/**
 * The pages and blobs of one value or index, as one handle sees them. It copies a page on write while a frozen view
 * shares it. A space gets a number with its first record, by which it is known whatever key it moves to.
 */
final class Space {

    /** As a page's id or a space's number: there is none yet. */
    static final long NONE = 0;

    final Pages pages;
    private final Runnable onChange;
    private long number;

    Space(Pages pages, long number, Runnable onChange) {
        this.pages = pages;
        this.number = number;
        this.onChange = onChange;
    }

    /** A space whose changes nobody needs to hear of. */
    Space(Pages pages, long number) {
        this(pages, number, () -> {});
    }

    long number() {
        return number;
    }

    /** Says that what the value keeps in its key's record has changed. */
    void changed() {
        onChange.run();
    }

    Node read(long id) {
        return pages.cache.read(id);
    }

    /** Stores a node in place of a page or of {@link #NONE}, and returns the id that it now has. */
    long write(long id, Node node) {
        long target = id;
        if (id == NONE || pages.pins.isShared(number, id)) {
            takeNumber();
            target = pages.allocate(1);
            if (id != NONE) {
                free(Reference.page(id));
            }
        }
        pages.cache.write(target, node);
        return target;
    }

    Reference writeBlob(Bytes bytes) {
        takeNumber();
        return pages.writeBlob(bytes);
    }

    void free(Reference reference) {
        if (!pages.pins.holdBack(number, reference)) {
            pages.free(reference);
        }
    }

    private void takeNumber() {
        if (number == NONE) {
            number = pages.allocate(1);
        }
    }
}
