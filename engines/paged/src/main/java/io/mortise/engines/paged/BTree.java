package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of elements, each a key and a value of any length, as a counted B+tree. Every collection and index is built from such trees.
 *
 * <p>Elements are addressed by rank, which the counts in the branches resolve in logarithmic time. Where the user keeps
 * the keys in order, {@link #find} turns a key into a rank. A branch holds the start of the first key under each
 * child, and so owns no blob; when that start does not decide a comparison, the key is fetched from its leaf.
 *
 * <p>The root is not a page: it lies in the record of the key, so a small collection has no pages at all. When it
 * outgrows its limit it moves down into a page. All leaves are equally deep, and no page is empty.
 */
final class BTree {

    private final PageSpace space;
    private final BTreeEditor editor;
    private final int nodeSize;
    private BTreeNode root;
    private long size;

    /** The leaf that was last reached, and the rank of its first element, which make a walk cheap. */
    private BTreeNode leaf = BTreeNode.EMPTY_LEAF;

    private long leafRank;

    BTree(PageSpace space, BTreeNode root, int nodeSize, int maxRoot) {
        this.space = space;
        this.editor = new BTreeEditor(space, nodeSize, maxRoot);
        this.nodeSize = nodeSize;
        this.root = root;
        this.size = root.size();
    }

    BTreeNode root() {
        return root;
    }

    /** Takes another root, without freeing what the old one refers to. */
    void setRoot(BTreeNode newRoot) {
        root = newRoot;
        size = newRoot.size();
        leaf = BTreeNode.EMPTY_LEAF;
        space.changed();
    }

    long size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    Bytes key(long rank) {
        return LeafCells.key(cell(rank), space.pages);
    }

    Bytes value(long rank) {
        return LeafCells.value(cell(rank), space.pages);
    }

    /** The key's rank or, if it is absent, the complement ({@code ~}) of the rank that it would have. */
    long find(Bytes key) {
        BTreeNode node = root;
        long rank = 0;
        while (!node.isLeaf()) {
            int found = search(node, key);
            int slot = found >= 0 ? found : Math.max(~found - 1, 0);
            rank += node.elementsBefore(slot);
            node = space.read(node.child(slot));
        }
        leaf = node;
        leafRank = rank;
        int found = search(node, key);
        return found >= 0 ? rank + found : ~(rank + ~found);
    }

    /** How many keys sort before this one. */
    long countBelow(Bytes key) {
        long rank = find(key);
        return rank >= 0 ? rank : ~rank;
    }

    /** How many keys sort before this one or equal it. */
    long countUpTo(Bytes key) {
        long rank = find(key);
        return rank >= 0 ? rank + 1 : ~rank;
    }

    @Nullable
    Bytes get(Bytes key) {
        long rank = find(key);
        return rank >= 0 ? value(rank) : null;
    }

    /** Sets the value of a key in its place in the order, and tells whether the key is new. */
    boolean put(Bytes key, Bytes value) {
        long rank = find(key);
        if (rank >= 0) {
            setValue(rank, value);
        } else {
            insert(~rank, key, value);
        }
        return rank < 0;
    }

    /** Removes a key, and tells whether it was there. */
    boolean remove(Bytes key) {
        long rank = find(key);
        if (rank >= 0) {
            remove(rank, rank + 1);
        }
        return rank >= 0;
    }

    void insert(long rank, Bytes key, Bytes value) {
        Objects.checkIndex(rank, size + 1);
        setRoot(editor.insert(root, rank, size, LeafCells.of(key, value, space)));
    }

    /** Adds keys with empty values. They are absent and in ascending order, so those for one leaf are written together. */
    void addAll(List<Bytes> keys) {
        int[] slots = new int[Math.min(keys.size(), nodeSize)];
        for (int next = 0; next < keys.size(); ) {
            find(keys.get(next));
            BTreeNode old = leaf;
            long firstRank = leafRank;
            Bytes limit = firstRank + old.count() < size ? key(firstRank + old.count()) : null;
            List<Bytes> cells = new ArrayList<>();
            int cellBytes = 0;
            do {
                Bytes key = keys.get(next++);
                Bytes cell = LeafCells.of(key, Bytes.EMPTY, space);
                slots[cells.size()] = ~search(old, key);
                cells.add(cell);
                cellBytes += cell.length();
            } while (next < keys.size()
                    && cellBytes < nodeSize / 2
                    && (limit == null || keys.get(next).compareTo(limit) < 0));
            setRoot(editor.replaceLeaf(root, firstRank, old.insertAll(slots, cells, cellBytes)));
        }
    }

    void setValue(long rank, Bytes value) {
        setRoot(editor.replace(root, rank, LeafCells.withValue(cell(rank), value, space)));
    }

    /** Removes the ranks from {@code from} up to {@code to}, in a time that does not grow with their number. */
    void remove(long from, long to) {
        Objects.checkFromToIndex(from, to, size);
        if (from < to) {
            setRoot(editor.remove(root, from, to));
        }
    }

    private Bytes cell(long rank) {
        if (rank < leafRank || rank >= leafRank + leaf.count()) {
            descendTo(Objects.checkIndex(rank, size));
        }
        return leaf.cell((int) (rank - leafRank));
    }

    private void descendTo(long rank) {
        BTreeNode node = root;
        long start = 0;
        while (!node.isLeaf()) {
            int slot = 0;
            while (start + node.elementsUnder(slot) <= rank) {
                start += node.elementsUnder(slot++);
            }
            node = space.read(node.child(slot));
        }
        leaf = node;
        leafRank = start;
    }

    /** Like {@link #find}, among the slots of one node. */
    private int search(BTreeNode node, Bytes key) {
        node.prefetch();
        int low = 0;
        int high = node.count();
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = compare(key, node, middle);
            if (order == 0) {
                return middle;
            } else if (order > 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return ~low;
    }

    private int compare(Bytes key, BTreeNode node, int slot) {
        Bytes cell = node.cell(slot);
        Bytes keyPrefix = Cell.keyPrefix(cell);
        if (!Cell.isTruncated(cell) || !key.startsWith(keyPrefix)) {
            return key.compareTo(keyPrefix);
        }
        return node.isLeaf()
                ? key.compareTo(LeafCells.key(cell, space.pages))
                : compare(key, space.read(node.child(slot)), 0);
    }
}
