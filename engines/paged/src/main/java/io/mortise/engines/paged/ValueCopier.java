package io.mortise.engines.paged;

import io.mortise.api.engine.StoreFullException;

/** Copies the pages and blobs of a value's trees into another store, record by record. */
final class ValueCopier {

    private final PageManager source;
    private final PageSpace target;

    ValueCopier(PageManager source, PageSpace target) {
        this.source = source;
        this.target = target;
    }

    /** Makes a value that still refers to the source's records refer to copies, or refuses before it copies any. */
    void copy(PagedValue value) {
        target.pages.checkWritable();
        long bytes = value.trees().stream()
                .mapToLong(tree -> source.subtreeBytes(tree.root()))
                .sum();
        if (!target.pages.hasRoom(bytes)) {
            throw new StoreFullException();
        }
        value.trees().forEach(tree -> tree.setRoot(copy(tree.root())));
        target.pages.addImpliedZeros(value.impliedZeros());
    }

    private BTreeNode copy(BTreeNode node) {
        byte[] array = node.array().clone();
        node.forEachReference((reference, position) -> BigEndian.setLong(array, position, copy(reference)));
        return new BTreeNode(array);
    }

    private long copy(RecordReference reference) {
        return reference.kind() == RecordReference.Kind.BLOB
                ? target.writeBlob(source.readBlob(reference)).id()
                : target.write(PageSpace.NONE, copy(source.cache.read(reference.id())));
    }
}
