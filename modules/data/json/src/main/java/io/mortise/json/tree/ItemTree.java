package io.mortise.json.tree;

import io.mortise.api.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The items of a large array or object, in a B-tree that counts them. Finding, adding or removing an item by its index
 * takes logarithmic time.
 *
 * <pre>
 * leaf, at height 0   | item | item | ...
 * inner node          | entry | entry | ...
 * entry               | the child's id: 8 | items below the child: 4 |
 * </pre>
 *
 * All leaves have the same height. Each node is a block that is not empty, and that {@linkplain Encoding#fits fits} unless
 * it has only one item. A node that shrinks is merged with a neighbour if both fill at most three quarters of a block.
 */
final class ItemTree {

    static final int ENTRY_BYTES = Long.BYTES + Integer.BYTES;

    private static final long NO_ID = 0;

    private final Blocks blocks;
    private final boolean named;

    /** The entry for the root node. It is empty if the tree is. */
    private Bytes root;

    private int height;

    private ItemTree(Blocks blocks, boolean named, Bytes root, int height) {
        this.blocks = blocks;
        this.named = named;
        this.root = root;
        this.height = height;
    }

    /** Stores the items, which the caller must not change afterwards. */
    static ItemTree create(Blocks blocks, boolean named, Bytes items, int count) {
        ItemTree tree = new ItemTree(blocks, named, Bytes.EMPTY, 0);
        tree.setRoot(tree.store(NO_ID, 0, items, count), count);
        return tree;
    }

    /** Opens the tree of the large container that starts at the position. */
    static ItemTree decode(Blocks blocks, boolean named, byte[] array, int at) {
        return new ItemTree(
                blocks,
                named,
                Bytes.wrap(array, at + Encoding.ID_OFFSET, ENTRY_BYTES),
                array[at + Encoding.HEIGHT_OFFSET]);
    }

    void encode(ByteBuilder target) {
        target.add(named ? Encoding.LARGE_OBJECT : Encoding.LARGE_ARRAY)
                .add(root)
                .add(height);
    }

    /** Returns the item with that index, followed by the remaining items of its leaf. */
    Bytes itemsFrom(int index) {
        Bytes node = child(root, 0);
        int rest = index;
        for (int level = height; level > 0; level--) {
            int at = 0;
            for (; rest >= count(node, at); at += ENTRY_BYTES) {
                rest -= count(node, at);
            }
            node = child(node, at);
        }
        return node.slice(Encoding.skipItems(node.array(), node.offset(), rest, named) - node.offset(), node.length());
    }

    /** Replaces the items from index {@code from} up to index {@code to}. */
    void splice(int from, int to, Bytes items, int itemCount) {
        int newCount = count(root, 0) - (to - from) + itemCount;
        setRoot(splice(root, height, from, to, items, itemCount), newCount);
    }

    /** Returns a copy of all items if they fill at most half a block, and otherwise null. */
    @Nullable
    Bytes fewItems() {
        if (root.isEmpty()) {
            return Bytes.EMPTY;
        }
        Bytes leaf = height == 0 ? child(root, 0) : null;
        return leaf != null && Encoding.fits(2 * leaf.length(), 2 * count(root, 0)) ? leaf.copy() : null;
    }

    /** Removes the tree's own blocks, but not those of large values among its items. */
    void delete() {
        delete(root, height);
    }

    private void delete(Bytes entries, int level) {
        for (int at = 0; at < entries.length(); at += ENTRY_BYTES) {
            if (level > 0) {
                delete(child(entries, at), level - 1);
            }
            blocks.remove(Blocks.field(id(entries, at)));
        }
    }

    /** Changes the node of the entry, and returns the entries that take its place: none, one or several. */
    private Bytes splice(Bytes entry, int level, int from, int to, Bytes items, int itemCount) {
        Bytes old = child(entry, 0);
        int newCount = count(entry, 0) - (to - from) + itemCount;
        if (level == 0) {
            return store(id(entry, 0), 0, Encoding.spliceItems(old, from, to, items, named), newCount);
        }
        int first = 0;
        int before = 0;
        for (; first + ENTRY_BYTES < old.length() && before + count(old, first) <= from; first += ENTRY_BYTES) {
            before += count(old, first);
        }
        ByteBuilder replacements = new ByteBuilder(2 * ENTRY_BYTES, Limits.NONE);
        int at = first;
        do {
            boolean inserts = at == first;
            replacements.add(splice(
                    old.slice(at, at + ENTRY_BYTES),
                    level - 1,
                    Math.max(from - before, 0),
                    Math.min(to - before, count(old, at)),
                    inserts ? items : Bytes.EMPTY,
                    inserts ? itemCount : 0));
            before += count(old, at);
            at += ENTRY_BYTES;
        } while (before < to);
        if (replacements.bytes().equals(old.slice(first, at))) {
            return entry;
        }
        Bytes entries = Encoding.splice(old, first, at, replacements.bytes());
        if (newCount < count(entry, 0)) {
            entries = mergeIfSmall(mergeIfSmall(entries, first, level - 1), first - ENTRY_BYTES, level - 1);
        }
        return store(id(entry, 0), level, entries, newCount);
    }

    /** Merges the children of the entry at the position and of the next one, if there are such and they are small. */
    private Bytes mergeIfSmall(Bytes entries, int at, int level) {
        int next = at + ENTRY_BYTES;
        if (at < 0 || next >= entries.length()) {
            return entries;
        }
        Bytes left = child(entries, at);
        Bytes right = child(entries, next);
        int length = left.length() + right.length();
        int count = count(entries, at) + count(entries, next);
        if (!Encoding.fits(length + length / 3, (level == 0 ? count : length / ENTRY_BYTES) * 4 / 3)) {
            return entries;
        }
        blocks.remove(Blocks.field(id(entries, next)));
        Bytes merged = store(id(entries, at), level, ByteBuilder.concat(left, right, Bytes.EMPTY), count);
        return Encoding.splice(entries, at, next + ENTRY_BYTES, merged);
    }

    /** Stores a node's content in as many even blocks as it needs, and returns their entries. */
    private Bytes store(long id, int level, Bytes content, int count) {
        if (count == 0) {
            blocks.remove(Blocks.field(id));
            return Bytes.EMPTY;
        }
        int items = level == 0 ? count : content.length() / ENTRY_BYTES;
        int pieces = Math.max(divideUp(content.length(), Encoding.MAX_BYTES), divideUp(items, Encoding.MAX_ITEMS));
        ByteBuilder entries = new ByteBuilder((pieces + 1) * ENTRY_BYTES, Limits.NONE);
        if (pieces == 1) {
            return storePiece(id, content, count, entries).bytes();
        }
        int evenLength = divideUp(content.length(), pieces);
        int evenItems = divideUp(items, pieces);
        for (int start = 0, end = 0; start < content.length(); start = end) {
            int below = 0;
            for (int taken = 0; end < content.length() && taken < evenItems && end - start < evenLength; taken++) {
                int next = level > 0
                        ? end + ENTRY_BYTES
                        : Encoding.skipItems(content.array(), content.offset() + end, 1, named) - content.offset();
                if (taken > 0 && next - start > Encoding.MAX_BYTES) {
                    break;
                }
                below += level > 0 ? count(content, end) : 1;
                end = next;
            }
            storePiece(start == 0 ? id : NO_ID, content.slice(start, end), below, entries);
        }
        return entries.bytes();
    }

    private ByteBuilder storePiece(long oldId, Bytes content, int count, ByteBuilder entries) {
        long id = oldId == NO_ID ? blocks.newId() : oldId;
        blocks.put(Blocks.field(id), content);
        return entries.addNumber(id, Long.BYTES).addNumber(count, Integer.BYTES);
    }

    /** Adds levels until one node is on top, and drops those whose node has a single child. */
    private void setRoot(Bytes entries, int count) {
        root = entries;
        while (root.length() > ENTRY_BYTES) {
            root = store(NO_ID, ++height, root, count);
        }
        while (height > 0 && count > 0 && child(root, 0).length() == ENTRY_BYTES) {
            Bytes only = child(root, 0);
            blocks.remove(Blocks.field(id(root, 0)));
            root = only;
            height--;
        }
    }

    /** An entry starts with its child's field. */
    private Bytes child(Bytes entries, int at) {
        return blocks.get(entries.slice(at, at + Long.BYTES));
    }

    private static long id(Bytes entries, int at) {
        return Encoding.getLong(entries.array(), entries.offset() + at);
    }

    private static int count(Bytes entries, int at) {
        return Encoding.getInt(entries.array(), entries.offset() + at + Long.BYTES);
    }

    private static int divideUp(int dividend, int divisor) {
        return (dividend - 1) / divisor + 1;
    }
}
