package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An ordered map that is frozen in constant time: a B+tree whose nodes are copied on write while a view can see them.
 * Each node counts the keys below it, which gives every key a rank.
 *
 * <p>A stream's keys mostly arrive at the top and leave at the bottom. A full node that gets a new highest key therefore stays
 * full and starts a new neighbour, and nodes are not merged: one shrinks its arrays as it drains, and goes when it is
 * empty. In a branch, a key is a lower bound of its child; the first child takes whatever lies below the second.
 *
 * <p>A tree {@linkplain #ofBytes of byte strings} also keeps each key's {@linkplain #prefixOf prefix} in its node, so that a
 * search seldom has to follow a reference to a key.
 */
public final class CopyOnWriteTree<K extends Comparable<K>, V> {
    private static final int FAN_OUT = 64;
    private static final int PREFIX_BYTES = 7;

    private final Generations generations;
    private Node root;

    public CopyOnWriteTree(Generations generations) {
        this(generations, new Node(true, generations.current(), new Object[1], null, new Object[1], 0));
    }

    static <V> CopyOnWriteTree<Bytes, V> ofBytes(Generations generations) {
        return new CopyOnWriteTree<>(
                generations, new Node(true, generations.current(), new Object[1], new long[1], new Object[1], 0));
    }

    private CopyOnWriteTree(Generations generations, Node root) {
        this.generations = generations;
        this.root = root;
    }

    /** A tree with the same nodes. Only one of the two may be changed, and only in a later generation than theirs. */
    public CopyOnWriteTree<K, V> fork() {
        return new CopyOnWriteTree<>(generations, root);
    }

    public long size() {
        return root.total;
    }

    @Nullable
    public V get(K key) {
        Node node = root;
        long prefix = node.prefixFor(key);
        while (!node.leaf) {
            node = node.child(atOrBelow(node.search(1, key, prefix)));
        }
        int index = node.search(0, key, prefix);
        return index < 0 ? null : value(node, index);
    }

    /** The value of the lowest key, in a tree that is not empty. */
    public V first() {
        Node node = root;
        while (!node.leaf) {
            node = node.child(0);
        }
        return value(node, 0);
    }

    /** The value of the highest key, in a tree that is not empty. */
    public V last() {
        Node node = root;
        while (!node.leaf) {
            node = node.child(node.size - 1);
        }
        return value(node, node.size - 1);
    }

    /** The value of the highest key that is not above the given one. */
    @Nullable
    public V floor(K key) {
        return floor(root, key);
    }

    /** How many keys are below the given one. */
    public long countBelow(K key) {
        long count = 0;
        Node node = root;
        while (!node.leaf) {
            int index = route(node, key);
            for (int earlier = 0; earlier < index; earlier++) {
                count += node.child(earlier).total;
            }
            node = node.child(index);
        }
        int index = search(node, key);
        return count + (index >= 0 ? index : ~index);
    }

    /** The key with that rank. */
    @SuppressWarnings("unchecked") // Only put fills a leaf.
    public K keyAt(long rank) {
        long rest = Objects.checkIndex(rank, size());
        Node node = root;
        while (!node.leaf) {
            int index = 0;
            while (rest >= node.child(index).total) {
                rest -= node.child(index++).total;
            }
            node = node.child(index);
        }
        return (K) node.keys[(int) rest];
    }

    /** Visits values going up or down from the key, for as long as the visitor returns true. */
    public void visit(K from, boolean descending, Predicate<V> visitor) {
        visit(root, from, descending, visitor);
    }

    public void put(K key, V value) {
        root = writable(root);
        Node sibling = put(root, key, value);
        if (sibling != null) {
            Object[] keys = {root.keys[0], sibling.keys[0]};
            long[] prefixes = root.prefixes == null ? null : new long[] {root.prefixes[0], root.prefixFor(keys[1])};
            root = new Node(false, generations.current(), keys, prefixes, new Object[] {root, sibling}, 2);
        }
    }

    /** Removes a key that is there. */
    public void remove(K key) {
        root = writable(root);
        remove(root, key);
        while (!root.leaf && root.size == 1) {
            root = root.child(0);
        }
    }

    private @Nullable V floor(Node node, K key) {
        if (node.leaf) {
            int index = atOrBelow(search(node, key));
            return index < 0 ? null : value(node, index);
        }
        int index = route(node, key);
        V found = floor(node.child(index), key);
        return found != null || index == 0 ? found : floor(node.child(index - 1), key);
    }

    private boolean visit(Node node, K from, boolean descending, Predicate<V> visitor) {
        int index = node.leaf ? search(node, from) : route(node, from);
        if (index < 0) {
            index = descending ? atOrBelow(index) : ~index;
        }
        for (; index >= 0 && index < node.size; index += descending ? -1 : 1) {
            if (!(node.leaf ? visitor.test(value(node, index)) : visit(node.child(index), from, descending, visitor))) {
                return false;
            }
        }
        return true;
    }

    /** Returns the node's new right neighbour, if it had to split. */
    private @Nullable Node put(Node node, K key, V value) {
        if (!node.leaf) {
            int index = route(node, key);
            Node child = writableChild(node, index);
            long before = child.total;
            Node sibling = put(child, key, value);
            node.total += child.total + (sibling == null ? 0 : sibling.total) - before;
            return sibling == null ? null : node.insert(index + 1, sibling.keys[0], sibling);
        }
        int index = search(node, key);
        if (index >= 0) {
            node.keys[index] = key;
            node.slots[index] = value;
            return null;
        }
        node.total++;
        return node.insert(~index, key, value);
    }

    private void remove(Node node, K key) {
        int index = node.leaf ? search(node, key) : route(node, key);
        node.total--;
        if (!node.leaf) {
            remove(writableChild(node, index), key);
        }
        if (node.leaf || node.child(index).size == 0) {
            node.delete(index);
        }
    }

    private Node writableChild(Node parent, int index) {
        Node child = writable(parent.child(index));
        parent.slots[index] = child;
        return child;
    }

    private Node writable(Node node) {
        return generations.isShared(node.generation)
                ? new Node(
                        node.leaf,
                        generations.current(),
                        node.keys.clone(),
                        node.prefixes == null ? null : node.prefixes.clone(),
                        node.slots.clone(),
                        node.size)
                : node;
    }

    private int search(Node leaf, K key) {
        return leaf.search(0, key, leaf.prefixFor(key));
    }

    private int route(Node branch, K key) {
        return atOrBelow(branch.search(1, key, branch.prefixFor(key)));
    }

    /**
     * A number that sorts as the keys do, but is the same for long keys that start alike.
     *
     * <pre>
     * | 0 bit | the first 7 bytes, padded with zeros | 0 bits: 3 | the length, up to 8: 4 bits |
     * </pre>
     */
    private static long prefixOf(Bytes key) {
        int length = Math.min(key.length(), PREFIX_BYTES);
        long bytes = 0;
        for (int index = 0; index < length; index++) {
            bytes = bytes << Byte.SIZE | (key.array()[key.offset() + index] & 0xff);
        }
        return bytes << (Byte.SIZE * (PREFIX_BYTES - length) + 7) | Math.min(key.length(), PREFIX_BYTES + 1);
    }

    private static int atOrBelow(int searchResult) {
        return searchResult >= 0 ? searchResult : ~searchResult - 1;
    }

    @SuppressWarnings("unchecked") // Only put fills a leaf.
    private V value(Node leaf, int index) {
        return (V) leaf.slots[index];
    }

    /** Keys with their values, or with their children. */
    private static final class Node {
        final boolean leaf;
        final int generation;
        Object[] keys;
        long @Nullable [] prefixes;
        Object[] slots;
        int size;

        /** The number of keys in the leaves below. */
        long total;

        Node(boolean leaf, int generation, Object[] keys, long @Nullable [] prefixes, Object[] slots, int size) {
            this.leaf = leaf;
            this.generation = generation;
            this.keys = keys;
            this.prefixes = prefixes;
            this.slots = slots;
            this.size = size;
            for (int index = 0; index < size; index++) {
                total += leaf ? 1 : child(index).total;
            }
        }

        Node child(int index) {
            return (Node) slots[index];
        }

        long prefixFor(Object key) {
            return prefixes == null ? 0 : prefixOf((Bytes) key);
        }

        /** Like {@link Arrays#binarySearch}, among the keys from that index on. */
        int search(int from, Object key, long prefix) {
            if (prefixes == null) {
                return Arrays.binarySearch(keys, from, size, key);
            }
            int first = countBelow(prefixes, from, prefix);
            if (first == size || prefixes[first] != prefix) {
                return ~first;
            }
            boolean isWholeKey = (prefix & (PREFIX_BYTES + 1)) == 0;
            return isWholeKey ? first : Arrays.binarySearch(keys, first, countBelow(prefixes, first, prefix + 1), key);
        }

        /** A binary search with arithmetic in place of branches, which the processor could not predict. */
        private int countBelow(long[] sorted, int from, long prefix) {
            int low = from;
            int count = size - from;
            for (; count > 1; count -= count >>> 1) {
                low += (int) ((sorted[low + (count >>> 1) - 1] - prefix) >> 63) & (count >>> 1);
            }
            return count == 0 ? low : low + (int) ((sorted[low] - prefix) >>> 63);
        }

        /** Returns the new right neighbour, if this node was full. */
        @Nullable
        Node insert(int index, Object key, Object slot) {
            if (size == keys.length) {
                resize(size < FAN_OUT ? Math.min(2 * size, FAN_OUT) : size + 1);
            }
            System.arraycopy(keys, index, keys, index + 1, size - index);
            System.arraycopy(slots, index, slots, index + 1, size - index);
            keys[index] = key;
            slots[index] = slot;
            if (prefixes != null) {
                System.arraycopy(prefixes, index, prefixes, index + 1, size - index);
                prefixes[index] = prefixFor(key);
            }
            size++;
            return size > FAN_OUT ? splitAt(index == FAN_OUT ? FAN_OUT : FAN_OUT / 2) : null;
        }

        void delete(int index) {
            size--;
            System.arraycopy(keys, index + 1, keys, index, size - index);
            System.arraycopy(slots, index + 1, slots, index, size - index);
            if (prefixes != null) {
                System.arraycopy(prefixes, index + 1, prefixes, index, size - index);
            }
            Arrays.fill(keys, size, size + 1, null);
            Arrays.fill(slots, size, size + 1, null);
            if (size < keys.length / 4) {
                resize(keys.length / 2);
            }
        }

        private Node splitAt(int index) {
            Object[] upperKeys = Arrays.copyOfRange(keys, index, size);
            long[] upperPrefixes = prefixes == null ? null : Arrays.copyOfRange(prefixes, index, size);
            Node upper = new Node(
                    leaf, generation, upperKeys, upperPrefixes, Arrays.copyOfRange(slots, index, size), size - index);
            size = index;
            total -= upper.total;
            resize(index);
            return upper;
        }

        private void resize(int capacity) {
            keys = Arrays.copyOf(keys, capacity);
            prefixes = prefixes == null ? null : Arrays.copyOf(prefixes, capacity);
            slots = Arrays.copyOf(slots, capacity);
        }
    }
}
