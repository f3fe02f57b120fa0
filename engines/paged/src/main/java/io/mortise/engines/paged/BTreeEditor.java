package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import java.util.ArrayList;
import java.util.List;

/**
 * The changes to a {@link BTree}. Each takes a root and returns the new one, having written the pages between it and the
 * leaves. On the way up, a node that is too long is split, and one that has become short joins a neighbour.
 */
final class BTreeEditor {

    private final PageSpace space;
    private final int nodeSize;
    private final int maxRoot;

    /** Where a tree is growing. At an end, a split leaves the older page full, as nothing more will come to it. */
    private enum Growth {
        FRONT,
        INSIDE,
        BACK;

        int splitSlot(BTreeNode node) {
            return switch (this) {
                case FRONT -> 1;
                case INSIDE -> node.middle();
                case BACK -> node.count() - 1;
            };
        }
    }

    BTreeEditor(PageSpace space, int nodeSize, int maxRoot) {
        this.space = space;
        this.nodeSize = nodeSize;
        this.maxRoot = maxRoot;
    }

    BTreeNode insert(BTreeNode root, long rank, long size, Bytes cell) {
        Growth growth = rank == size ? Growth.BACK : rank == 0 ? Growth.FRONT : Growth.INSIDE;
        return pushRootDown(changeLeaf(root, rank, (leaf, slot) -> leaf.splice(slot, slot, List.of(cell)), growth));
    }

    BTreeNode replace(BTreeNode root, long rank, Bytes cell) {
        return pushRootDown(
                changeLeaf(root, rank, (leaf, slot) -> leaf.splice(slot, slot + 1, List.of(cell)), Growth.INSIDE));
    }

    /** Puts another leaf in place of the one that has the rank. */
    BTreeNode replaceLeaf(BTreeNode root, long rank, BTreeNode replacement) {
        return pushRootDown(changeLeaf(root, rank, (leaf, slot) -> replacement, Growth.INSIDE));
    }

    BTreeNode remove(BTreeNode root, long from, long to) {
        return pushRootDown(pullRootUp(removeRange(root, from, to)));
    }

    private BTreeNode changeLeaf(BTreeNode node, long rank, LeafChange change, Growth growth) {
        if (node.isLeaf()) {
            return change.apply(node, (int) rank);
        }
        int slot = 0;
        long within = rank;
        while (slot < node.count() - 1 && within >= node.elementsUnder(slot)) {
            within -= node.elementsUnder(slot++);
        }
        long id = node.child(slot);
        BTreeNode child = space.read(id);
        BTreeNode changed = changeLeaf(child, within, change, growth);
        if (changed == child) {
            return node;
        }
        List<Bytes> links = store(id, changed, growth);
        return links.size() == 1 && links.get(0).equals(node.cell(slot)) ? node : node.splice(slot, slot + 1, links);
    }

    /** Removes a range of ranks that overlaps the node. Children that lie wholly inside it are freed unread. */
    private BTreeNode removeRange(BTreeNode node, long from, long to) {
        if (node.isLeaf()) {
            free(node, (int) from, (int) to);
            return node.splice((int) from, (int) to, List.of());
        }
        int first = 0;
        long start = 0;
        while (start + node.elementsUnder(first) <= from) {
            start += node.elementsUnder(first++);
        }
        List<Bytes> links = new ArrayList<>(2);
        boolean sparse = false;
        int slot = first;
        for (; start < to; start += node.elementsUnder(slot++)) {
            long elements = node.elementsUnder(slot);
            if (from <= start && start + elements <= to) {
                free(node, slot, slot + 1);
            } else {
                BTreeNode child = removeRange(
                        space.read(node.child(slot)), Math.max(from - start, 0), Math.min(to - start, elements));
                sparse |= child.length() < nodeSize / 4;
                links.addAll(store(node.child(slot), child, Growth.INSIDE));
            }
        }
        BTreeNode rest = node.splice(first, slot, links);
        return sparse ? join(join(rest, first), first - 1) : rest;
    }

    /** Joins a child and the next one, if both exist and leave room to spare in one page. */
    private BTreeNode join(BTreeNode parent, int slot) {
        if (slot < 0 || slot + 1 >= parent.count()) {
            return parent;
        }
        BTreeNode left = space.read(parent.child(slot));
        BTreeNode right = space.read(parent.child(slot + 1));
        if (left.length() + right.length() > nodeSize * 3 / 4) {
            return parent;
        }
        space.free(RecordReference.page(parent.child(slot + 1)));
        BTreeNode both = left.splice(left.count(), left.count(), right.cells());
        return parent.splice(slot, slot + 2, store(parent.child(slot), both, Growth.INSIDE));
    }

    /** Writes a node in place of a page, split if need be, and returns the links to it. */
    private List<Bytes> store(long id, BTreeNode node, Growth growth) {
        if (node.length() <= nodeSize) {
            return List.of(node.parentCell(space.write(id, node)));
        }
        int slot = growth.splitSlot(node);
        List<Bytes> links = new ArrayList<>(store(id, node.splice(slot, node.count(), List.of()), Growth.INSIDE));
        links.addAll(store(PageSpace.NONE, node.splice(0, slot, List.of()), Growth.INSIDE));
        return links;
    }

    /** Moves a root that is too long down into pages. */
    private BTreeNode pushRootDown(BTreeNode root) {
        if (root.length() <= maxRoot || (!root.isLeaf() && root.count() == 1)) {
            return root;
        }
        return pushRootDown(BTreeNode.EMPTY_BRANCH.splice(0, 0, store(PageSpace.NONE, root, Growth.INSIDE)));
    }

    /** Makes an only child the root, once it is well within the limit. */
    private BTreeNode pullRootUp(BTreeNode root) {
        if (root.count() == 0) {
            return BTreeNode.EMPTY_LEAF;
        }
        if (root.isLeaf() || root.count() > 1) {
            return root;
        }
        BTreeNode child = space.read(root.child(0));
        if (child.length() > maxRoot / 2) {
            return root;
        }
        space.free(RecordReference.page(root.child(0)));
        return pullRootUp(child);
    }

    private void free(BTreeNode node, int from, int to) {
        node.forEachReference(from, to, (reference, position) -> space.free(reference));
    }

    /** Makes a new leaf from the one that has a rank, given the rank's slot in it. */
    private interface LeafChange {
        BTreeNode apply(BTreeNode leaf, int slot);
    }
}
