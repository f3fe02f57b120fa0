package io.mortise.engines.heap.large;

import static io.mortise.engines.heap.large.InvariantChecks.require;

import io.mortise.api.bytes.Bytes;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;

/**
 * A B+tree of record addresses, sorted by a 64-bit order and then by key, whose branches count the records under each
 * child. That turns an entry into its rank, and a rank into its entry, in one descent.
 *
 * <p>A record is read only where orders tie. A full node is split on the way down; a thin one is joined with a
 * neighbour on the way up, if the two leave room to spare. Leaves are not linked, so a snapshot is just the root: a
 * writer copies the shared nodes on its path.
 */
final class RankTree {

    private static final int THIN = RankNode.MAX_ENTRIES * 3 / 8;
    private static final int MAX_JOINED = RankNode.MAX_ENTRIES * 3 / 4;

    /** Headers, spare places and the entry in the parent, for an average node. */
    private static final int NODE_OVERHEAD = 156;

    /** A tree with fewer records stays in the processor's cache. */
    private static final int LEAST_PREFETCHED = 16 * 1024;

    private final Generations generations;
    private final RecordLog log;
    private RankNode root;
    private long size;
    private long nodeCount = 1;

    /** Takes what a prefetch reads, so that the compiler keeps the reads. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    RankTree(Generations generations, RecordLog log) {
        this.generations = generations;
        this.log = log;
        this.root = new RankLeaf(generations.current());
    }

    /** A tree that can only be read, and that shares its nodes with this one. */
    RankTree snapshot(RecordLog logSnapshot) {
        RankTree snapshot = new RankTree(generations, logSnapshot);
        snapshot.root = root;
        snapshot.size = size;
        return snapshot;
    }

    long size() {
        return size;
    }

    long bytesUsed() {
        return size * 2 * Long.BYTES + nodeCount * NODE_OVERHEAD;
    }

    long countBelow(long order, Bytes key, boolean orEqual) {
        long below = 0;
        RankNode node = root;
        while (node instanceof RankBranch branch) {
            int index = branch.childFor(order, key, log);
            below += branch.sizeBefore(index);
            node = branch.child(index);
        }
        return below + node.search(0, order, key, orEqual, log);
    }

    /** Loads the paths to the records a level at a time, so that their cache misses overlap. */
    void prefetch(long[] addresses, int count, LongUnaryOperator orderOf) {
        if (size < LEAST_PREFETCHED || count < 2) {
            return;
        }
        RankNode[] nodes = new RankNode[count];
        Arrays.fill(nodes, root);
        for (int depth = 1; nodes[0] instanceof RankBranch; depth++) {
            for (int at = 0; at < count; at++) {
                RankBranch branch = (RankBranch) nodes[at];
                long order = orderOf.applyAsLong(log.number(addresses[at]));
                nodes[at] = branch.child(branch.childFor(order, log.key(addresses[at]), log));
            }
            if (depth > 1) {
                touch(nodes);
            }
        }
    }

    long addressAt(long rank) {
        RankNode node = root;
        while (node instanceof RankBranch branch) {
            int index = branch.childAt(rank);
            rank -= branch.sizeBefore(index);
            node = branch.child(index);
        }
        return node.item((int) rank);
    }

    void setAddressAt(long rank, long address) {
        root = writable(root);
        RankNode node = root;
        while (node instanceof RankBranch branch) {
            int index = branch.childAt(rank);
            rank -= branch.sizeBefore(index);
            node = writableChild(branch, index);
        }
        node.setItem((int) rank, address);
    }

    /** Visits the addresses of {@code count} records, starting at the rank and going up or down. */
    void visit(long rank, long count, boolean descending, LongConsumer visitor) {
        long from = descending ? rank - count + 1 : rank;
        if (count > 0) {
            visit(root, from, from + count, descending, visitor);
        }
    }

    void add(long order, Bytes key, long address) {
        root = writable(root);
        if (root.count() == RankNode.MAX_ENTRIES) {
            RankBranch top = new RankBranch(generations.current());
            top.insertChild(0, Long.MIN_VALUE, Bytes.EMPTY, root);
            root = top;
            nodeCount++;
        }
        RankNode node = root;
        while (node instanceof RankBranch branch) {
            int index = branch.childFor(order, key, log);
            if (branch.child(index).count() == RankNode.MAX_ENTRIES) {
                split(branch, index);
                index = branch.childFor(order, key, log);
            }
            branch.addToSize(index, 1);
            node = writableChild(branch, index);
        }
        touched = node.touchEntries();
        node.insert(node.search(0, order, key, false, log), order, address);
        size++;
    }

    /** Removes {@code count} records from the rank upwards, a leaf at a time. It reads none of them. */
    void remove(long rank, long count) {
        long remaining = size - count;
        while (size > remaining) {
            root = writable(root);
            size -= removeFromOneLeaf(root, rank, size - remaining);
            dropLoneRoots();
        }
    }

    /** Removes the record at the address, which has that order and key. */
    void remove(long order, Bytes key, long address) {
        root = writable(root);
        remove(root, order, key, address);
        size--;
        dropLoneRoots();
    }

    void checkInvariants() {
        require(root.size() == size, "the root counts every record");
        require(checkedNodeCount(root) == nodeCount, "nodes are accounted for");
    }

    private void touch(RankNode[] nodes) {
        long loaded = 0;
        for (RankNode node : nodes) {
            loaded += node.touchHeader();
        }
        for (RankNode node : nodes) {
            loaded += node.touchEntries();
        }
        touched = loaded;
    }

    private static long checkedNodeCount(RankNode node) {
        long nodes = 1;
        for (int index = 0; index < node.count(); index++) {
            require(index == 0 || node.order(index - 1) <= node.order(index), "entries are sorted");
            if (node instanceof RankBranch branch) {
                require(branch.item(index) == branch.child(index).size(), "a branch counts the records of each child");
                nodes += checkedNodeCount(branch.child(index));
            }
        }
        return nodes;
    }

    /** Visits the ranks from {@code from} up to, and without, {@code to}, counted within the node. */
    private void visit(RankNode node, long from, long to, boolean descending, LongConsumer visitor) {
        if (!(node instanceof RankBranch branch)) {
            visitLeaf(node, (int) from, (int) to, descending, visitor);
            return;
        }
        touched = branch.touchEntries();
        int index = branch.childAt(descending ? to - 1 : from);
        long start = branch.sizeBefore(index);
        while (true) {
            long end = start + branch.item(index);
            if (start < end) {
                visit(
                        branch.child(index),
                        Math.max(from, start) - start,
                        Math.min(to, end) - start,
                        descending,
                        visitor);
            }
            if (descending ? start <= from : end >= to) {
                return;
            }
            index += descending ? -1 : 1;
            start = descending ? start - branch.item(index) : end;
        }
    }

    /** The records lie all over the log, so they are touched first, which lets their cache misses overlap. */
    private void visitLeaf(RankNode leaf, int from, int to, boolean descending, LongConsumer visitor) {
        for (int index = from; index < to; index++) {
            log.touch(leaf.item(index));
        }
        for (int step = 0; step < to - from; step++) {
            visitor.accept(leaf.item(descending ? to - 1 - step : from + step));
        }
    }

    private int removeFromOneLeaf(RankNode node, long rank, long limit) {
        if (!(node instanceof RankBranch branch)) {
            int length = (int) Math.min(limit, node.count() - rank);
            node.remove((int) rank, length);
            return length;
        }
        int index = branch.childAt(rank);
        int removed = removeFromOneLeaf(writableChild(branch, index), rank - branch.sizeBefore(index), limit);
        afterRemoval(branch, index, removed);
        return removed;
    }

    /** In the leaf, the address tells the record from others of its order, so none of them is read. */
    private void remove(RankNode node, long order, Bytes key, long address) {
        if (node instanceof RankBranch branch) {
            int index = branch.childFor(order, key, log);
            remove(writableChild(branch, index), order, key, address);
            afterRemoval(branch, index, 1);
            return;
        }
        int index = node.countBelow(order);
        while (node.item(index) != address) {
            index++;
        }
        node.remove(index, 1);
    }

    private void afterRemoval(RankBranch parent, int index, int removed) {
        parent.addToSize(index, -removed);
        if (parent.child(index).count() < THIN && !joinWithNext(parent, index - 1)) {
            joinWithNext(parent, index);
        }
    }

    private void dropLoneRoots() {
        while (root instanceof RankBranch branch && branch.count() == 1) {
            root = branch.child(0);
            nodeCount--;
        }
    }

    private void split(RankBranch parent, int index) {
        int half = RankNode.MAX_ENTRIES / 2;
        RankNode lower = writableChild(parent, index);
        RankNode upper = lower.emptySibling(generations.current());
        Bytes bound = lower instanceof RankLeaf ? shortestBound(lower, half) : lower.key(half, log);
        upper.append(lower, half);
        lower.remove(half, half);
        parent.setItem(index, lower.size());
        parent.insertChild(index + 1, upper.order(0), bound, upper);
        nodeCount++;
    }

    /** A copy of as little of the entry's key as tells it from the entry before. */
    private Bytes shortestBound(RankNode leaf, int index) {
        if (leaf.order(index - 1) != leaf.order(index)) {
            return Bytes.EMPTY;
        }
        Bytes before = leaf.key(index - 1, log);
        Bytes key = leaf.key(index, log);
        int common = Arrays.mismatch(
                before.array(),
                before.offset(),
                before.offset() + before.length(),
                key.array(),
                key.offset(),
                key.offset() + key.length());
        return key.slice(0, common + 1).copy();
    }

    private boolean joinWithNext(RankBranch parent, int index) {
        if (index < 0 || index + 1 == parent.count()) {
            return false;
        }
        int lowerCount = parent.child(index).count();
        int upperCount = parent.child(index + 1).count();
        if (lowerCount > 0 && upperCount > 0 && lowerCount + upperCount > MAX_JOINED) {
            return false;
        }
        writableChild(parent, index).append(parent.child(index + 1), 0);
        parent.addToSize(index, parent.item(index + 1));
        parent.remove(index + 1, 1);
        nodeCount--;
        return true;
    }

    private RankNode writableChild(RankBranch parent, int index) {
        if (generations.isShared(parent.child(index).generation())) {
            parent.setChild(index, writable(parent.child(index)));
        }
        return parent.child(index);
    }

    private RankNode writable(RankNode node) {
        if (!generations.isShared(node.generation())) {
            return node;
        }
        RankNode copy = node.emptySibling(generations.current());
        copy.append(node, 0);
        return copy;
    }
}
