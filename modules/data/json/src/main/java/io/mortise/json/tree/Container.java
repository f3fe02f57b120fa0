package io.mortise.json.tree;

import io.mortise.api.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * An array or object while it is being changed. Its items are either inline, or in an {@link ItemTree}, with a {@link
 * NameIndex} for an object. {@link #encode} moves them to whichever form suits their size.
 */
final class Container {

    private final Blocks blocks;
    private final boolean named;
    private int count;

    /** The items, unless there is a tree. */
    private Bytes inline;

    private @Nullable ItemTree tree;
    private @Nullable NameIndex names;

    /** A container of those items, which the caller must not change afterwards. */
    Container(Blocks blocks, boolean named, Bytes items, int count) {
        this.blocks = blocks;
        this.named = named;
        this.inline = items;
        this.count = count;
    }

    /** A large container. */
    Container(Blocks blocks, ItemTree tree, @Nullable NameIndex names, int count) {
        this(blocks, names != null, Bytes.EMPTY, count);
        this.tree = tree;
        this.names = names;
    }

    /** Replaces the items from index {@code from} up to index {@code to}. An object's names must stay as they are. */
    void splice(int from, int to, Bytes items, int itemCount) {
        if (tree == null) {
            inline = Encoding.spliceItems(inline, from, to, items, named);
        } else {
            tree.splice(from, to, items, itemCount);
        }
        count += itemCount - (to - from);
    }

    /** Appends a member whose name is new. */
    void addMember(Bytes item) {
        if (names != null) {
            names.add(nameOf(item), count);
        }
        splice(count, count, item, 1);
    }

    /** Removes a member. As in RedisJSON, the last member takes its place, so no other member's index changes. */
    void removeMember(int index, Bytes name, Bytes lastItem) {
        int last = count - 1;
        if (names != null) {
            names.remove(name, index, last);
        }
        if (index != last) {
            if (names != null) {
                names.move(nameOf(lastItem), last, index);
            }
            splice(index, index + 1, lastItem, 1);
        }
        splice(last, last + 1, Bytes.EMPTY, 0);
    }

    /** Removes the container's own blocks, but not those of large values among its items. */
    void deleteBlocks() {
        if (tree != null) {
            tree.delete();
        }
        if (names != null) {
            names.delete();
        }
        tree = null;
        names = null;
    }

    /** Returns the container as a value. */
    Bytes encode() {
        Bytes few = tree == null ? null : tree.fewItems();
        if (few != null) {
            inline = few;
            deleteBlocks();
        } else if (tree == null && !Encoding.fits(inline.length(), count)) {
            tree = ItemTree.create(blocks, named, inline, count);
            names = named ? NameIndex.create(blocks, inline, count) : null;
        }
        if (tree == null) {
            return new ByteBuilder(Long.BYTES + inline.length(), Limits.NONE)
                    .addNumber(Encoding.containerHeader(named, count, inline.length()), Encoding.CONTAINER_HEADER)
                    .add(inline)
                    .bytes();
        }
        ByteBuilder reference = new ByteBuilder(Encoding.INDEX_OFFSET + NameIndex.REFERENCE_BYTES, Limits.NONE);
        tree.encode(reference);
        if (names != null) {
            names.encode(reference);
        }
        return reference.bytes();
    }

    private static Bytes nameOf(Bytes item) {
        return Encoding.string(item.array(), item.offset());
    }
}
