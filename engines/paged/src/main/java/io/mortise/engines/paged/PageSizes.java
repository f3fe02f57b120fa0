package io.mortise.engines.paged;

/** The size limits that follow from the page size. They are chosen so that a key's record always fits in one page. */
record PageSizes(int pageSize) {

    static final PageSizes STANDARD = new PageSizes(RecordStore.MAX_RECORD);

    /** A value's trees fill only half a page, since a change to one element copies a whole node, and may write it. */
    int nodeSize() {
        return pageSize / 2;
    }

    /** An index's elements are short and written at random places, so its nodes are smaller still. */
    int indexNodeSize() {
        return pageSize / 4;
    }

    /** The most of a cell's key that a page holds. It is below 128. */
    int maxCellKey() {
        return pageSize / 40;
    }

    int maxCellValue() {
        return pageSize / 4;
    }

    /** The longest name that a key's record holds. It is below 256. */
    int maxName() {
        return pageSize / 16 - 1;
    }

    /** The longest string that a key's record holds. */
    int maxString() {
        return pageSize * 3 / 4;
    }

    /** The longest root of one of a value's trees, given how many it has. */
    int maxRoot(int trees) {
        return maxString() / Math.max(trees + trees / 4, 3);
    }

    /** A store calls itself full when less than this is left, which is for the commands under way. */
    long headroom() {
        return 1024L * pageSize;
    }

    /** How many records a blob of that length takes. */
    int chunks(int length) {
        return Math.floorDiv(length - 1, pageSize) + 1;
    }
}
