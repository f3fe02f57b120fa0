package io.mortise.engines.paged;

import io.mortise.api.engine.StoreFullException;

/** Copies the pages and blobs of a value's trees into another store, record by record. */
final class Transplant {

    private final Pages source;
    private final Space target;

    Transplant(Pages source, Space target) {
        this.source = source;
        this.target = target;
    }

    /** Makes a value that still refers to the source's records refer to copies, or refuses before it copies any. */
    void copy(PagedValue value) {
        target.pages.admit();
        long bytes = value.trees().stream()
                .mapToLong(tree -> source.subtreeBytes(tree.root()))
                .sum();
        if (!target.pages.hasRoom(bytes)) {
            throw new StoreFullException();
        }
        value.trees().forEach(tree -> tree.setRoot(copy(tree.root())));
        target.pages.addImpliedZeros(value.impliedZeros());
    }

    private Node copy(Node node) {
        byte[] array = node.array().clone();
        node.forEachReference((reference, position) -> Packing.setLong(array, position, copy(reference)));
        return new Node(array);
    }

    private long copy(Reference reference) {
        return reference.kind() == Reference.Kind.BLOB
                ? target.writeBlob(source.readBlob(reference)).id()
                : target.write(Space.NONE, copy(source.cache.read(reference.id())));
    }
}
