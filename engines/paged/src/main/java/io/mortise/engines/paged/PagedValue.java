package io.mortise.engines.paged;

import io.mortise.api.value.Expiry;
import io.mortise.api.value.Value;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A value as it lies in its key's record: a header that depends on its type, then the roots of its trees. */
abstract class PagedValue implements Value {

    final PageSpace space;
    private List<BTree> trees = List.of();

    PagedValue(PageSpace space) {
        this.space = space;
    }

    /** Redis's name for the form that it would give the value under its default thresholds. */
    abstract String encoding();

    abstract int headerLength();

    abstract void writeHeader(ByteBuffer target);

    /** When the first of its elements expires. */
    long deadline() {
        return Expiry.NEVER;
    }

    /** The value's share of {@link PageManager#impliedZeros}. */
    long impliedZeros() {
        return 0;
    }

    final List<BTree> trees() {
        return trees;
    }

    /** Takes the value's trees from the bytes after its header. */
    final List<BTree> readTrees(ByteBuffer source, int count) {
        PageSizes sizes = space.pages.sizes;
        BTree[] read = new BTree[count];
        for (int index = 0; index < count; index++) {
            read[index] = new BTree(space, BTreeNode.read(source), sizes.nodeSize(), sizes.maxRoot(count));
        }
        trees = Arrays.asList(read);
        return trees;
    }

    final int storedLength() {
        int length = headerLength();
        for (int index = 0; index < trees.size(); index++) {
            length += trees.get(index).root().length();
        }
        return length;
    }

    final void write(ByteBuffer target) {
        writeHeader(target);
        for (int index = 0; index < trees.size(); index++) {
            target.put(trees.get(index).root().array());
        }
    }

    /** The bytes of its pages and blobs. */
    final long bytesOutside() {
        return trees.stream()
                .mapToLong(tree ->
                        space.pages.subtreeBytes(tree.root()) - tree.root().length())
                .sum();
    }

    /** Frees the value's pages and blobs. The value must not be used again. */
    final void free() {
        space.pages.addImpliedZeros(-impliedZeros());
        trees.forEach(tree -> tree.root().forEachReference((reference, position) -> space.free(reference)));
    }
}
