package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import java.util.ArrayList;
import java.util.List;

/**
 * The changes to a {@link Tree}. Each takes a root and returns the new one, having written the pages between it and the
 * leaves. On the way up, a node that is too long is split, and one that has become short joins a neighbour.
 */
final class TreeEditor {

    private final Space space;
    private final int nodeSize;
    private final int maxRoot;

    /** Where a tree is growing. At an end, a split leaves the older page full, as nothing more will come to it. */
    private enum Growth {
        FRONT,
        INSIDE,
        BACK;

        int splitSlot(Node node) {
            return switch (this) {
                case FRONT -> 1;
                case INSIDE -> node.middle();
                case BACK -> node.count() - 1;
            };
        }
    }

    TreeEditor(Space space, int nodeSize, int maxRoot) {
        this.space = space;
        this.nodeSize = nodeSize;
        this.maxRoot = maxRoot;
    }

    Node insert(Node root, long rank, long size, Bytes cell) {
        Growth growth = rank == size ? Growth.BACK : rank == 0 ? Growth.FRONT : Growth.INSIDE;
        return lower(place(root, rank, 0, cell, growth));
    }

    Node replace(Node root, long rank, Bytes cell) {
        return lower(place(root, rank, 1, cell, Growth.INSIDE));
    }

    Node remove(Node root, long from, long to) {
        return lower(raise(cut(root, from, to)));
    }

    /** Puts a cell at the rank, in place of that many: none or one. */
    private Node place(Node node, long rank, int replaced, Bytes cell, Growth growth) {
        if (node.isLeaf()) {
            return node.splice((int) rank, (int) rank + replaced, List.of(cell));
        }
        int slot = 0;
        long within = rank;
        while (slot < node.count() - 1 && within >= node.weight(slot)) {
            within -= node.weight(slot++);
        }
        long id = node.child(slot);
        Node child = space.read(id);
        Node changed = place(child, within, replaced, cell, growth);
        if (changed == child) {
            return node;
        }
        List<Bytes> links = store(id, changed, growth);
        return links.size() == 1 && links.get(0).equals(node.cell(slot)) ? node : node.splice(slot, slot + 1, links);
    }

    /** Removes a range of ranks that overlaps the node. Children that lie wholly inside it are freed unread. */
    private Node cut(Node node, long from, long to) {
        if (node.isLeaf()) {
            free(node, (int) from, (int) to);
            return node.splice((int) from, (int) to, List.of());
        }
        int first = 0;
        long start = 0;
        while (start + node.weight(first) <= from) {
            start += node.weight(first++);
        }
        List<Bytes> links = new ArrayList<>(2);
        boolean sparse = false;
        int slot = first;
        for (; start < to; start += node.weight(slot++)) {
            long weight = node.weight(slot);
            if (from <= start && start + weight <= to) {
                free(node, slot, slot + 1);
            } else {
                Node child = cut(space.read(node.child(slot)), Math.max(from - start, 0), Math.min(to - start, weight));
                sparse |= child.length() < nodeSize / 4;
                links.addAll(store(node.child(slot), child, Growth.INSIDE));
            }
        }
        Node rest = node.splice(first, slot, links);
        return sparse ? join(join(rest, first), first - 1) : rest;
    }

    /** Joins a child and the next one, if both exist and leave room to spare in one page. */
    private Node join(Node parent, int slot) {
        if (slot < 0 || slot + 1 >= parent.count()) {
            return parent;
        }
        Node left = space.read(parent.child(slot));
        Node right = space.read(parent.child(slot + 1));
        if (left.length() + right.length() > nodeSize * 3 / 4) {
            return parent;
        }
        space.free(Reference.page(parent.child(slot + 1)));
        Node both = left.splice(left.count(), left.count(), right.cells());
        return parent.splice(slot, slot + 2, store(parent.child(slot), both, Growth.INSIDE));
    }

    /** Writes a node in place of a page, split if need be, and returns the links to it. */
    private List<Bytes> store(long id, Node node, Growth growth) {
        if (node.length() <= nodeSize) {
            return List.of(node.parentCell(space.write(id, node)));
        }
        int slot = growth.splitSlot(node);
        List<Bytes> links = new ArrayList<>(store(id, node.splice(slot, node.count(), List.of()), Growth.INSIDE));
        links.addAll(store(Space.NONE, node.splice(0, slot, List.of()), Growth.INSIDE));
        return links;
    }

    /** Moves a root that is too long down into pages. */
    private Node lower(Node root) {
        if (root.length() <= maxRoot || (!root.isLeaf() && root.count() == 1)) {
            return root;
        }
        return lower(Node.EMPTY_BRANCH.splice(0, 0, store(Space.NONE, root, Growth.INSIDE)));
    }

    /** Makes an only child the root, once it is well within the limit. */
    private Node raise(Node root) {
        if (root.count() == 0) {
            return Node.EMPTY_LEAF;
        }
        if (root.isLeaf() || root.count() > 1) {
            return root;
        }
        Node child = space.read(root.child(0));
        if (child.length() > maxRoot / 2) {
            return root;
        }
        space.free(Reference.page(root.child(0)));
        return raise(child);
    }

    private void free(Node node, int from, int to) {
        node.forEachReference(from, to, (reference, position) -> space.free(reference));
    }
}
