package io.mortise.json.tree;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedMapValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A JSON document, either read from a key or newly built. Changes reach the key only with {@link #saveTo}.
 *
 * <p>Each method that makes a change takes a node that is {@linkplain #current current}, and copies the values that it is
 * given. It rewrites the container of that node, and then each container above it, until one stays as it was.
 */
public final class Document {

    private static final int SMALL_VALUE = 16;

    private final Blocks blocks;
    private Node root;
    private boolean changed;
    private boolean rootChanged;

    Document(Blocks blocks, Bytes root) {
        this.blocks = blocks;
        this.root = new Node(blocks, root);
    }

    /** Opens the document in a key's map. Returns null if the map is empty. */
    public static @Nullable Document open(SortedMapValue stored, Limits limits) {
        Bytes root = stored.get(Blocks.ROOT);
        return root == null ? null : new Document(new Blocks(stored, limits), root);
    }

    /** The limits on the work with this document. */
    public Limits limits() {
        return blocks.limits;
    }

    /** The value at the top. */
    public Node root() {
        return root;
    }

    /** Whether a change has been made, even one that left the content as it was. */
    public boolean isChanged() {
        return changed;
    }

    /** Returns the node that is now at the other one's place, or null. The other may belong to any document. */
    public @Nullable Node current(Node old) {
        Node oldParent = old.parent();
        if (oldParent == null) {
            return root;
        }
        Node parent = current(oldParent);
        if (parent == null) {
            return null;
        }
        if (!changed && parent.equals(oldParent)) {
            return old;
        }
        if (old.isMember()) {
            return parent.member(old.name());
        }
        return parent.kind() == Kind.ARRAY ? parent.child(old.index()) : null;
    }

    /** Replaces a value with the content of another document. */
    public void replace(Node target, Document value) {
        target.deleteBlocks();
        rewrite(target, add(builder(), value).bytes());
    }

    /** Adds the content of another document to an object that has no member of that name. */
    public void addMember(Node object, Bytes name, Document value) {
        Container container = object.container();
        container.addMember(add(builder().name(name), value).bytes());
        rewrite(object, container.encode());
    }

    /** Removes an element or a member. */
    public void remove(Node target) {
        Node parent = requireNonNull(target.parent());
        if (!target.isMember()) {
            removeElements(parent, target.index(), target.index() + 1);
            return;
        }
        target.deleteBlocks();
        Container container = parent.container();
        container.removeMember(
                target.index(),
                target.name(),
                requireNonNull(parent.child(parent.size() - 1)).item());
        rewrite(parent, container.encode());
    }

    /** Inserts the contents of other documents into an array, before the index. */
    public void insertElements(Node array, int index, List<Document> values) {
        ValueBuilder items = builder();
        values.forEach(value -> add(items, value));
        Container container = array.container();
        container.splice(index, index, items.bytes(), values.size());
        rewrite(array, container.encode());
    }

    /** Removes an array's elements from index {@code from} up to index {@code to}. */
    public void removeElements(Node array, int from, int to) {
        for (Node element = array.child(from); element != null && element.index() < to; element = element.next()) {
            element.deleteBlocks();
        }
        Container container = array.container();
        container.splice(from, to, Bytes.EMPTY, 0);
        rewrite(array, container.encode());
    }

    /** Appends to a string. */
    public void append(Node string, Bytes more) {
        if (string.isLarge()) {
            ByteBuilder reference = new ByteBuilder(2 * SMALL_VALUE, Limits.NONE);
            string.largeString().append(more).encode(reference);
            rewrite(string, reference.bytes());
        } else {
            rewrite(
                    string,
                    builder()
                            .string(ByteBuilder.concat(string.asString(), more, Bytes.EMPTY))
                            .bytes());
        }
    }

    /** Notes a change that leaves the content as it is, so that the key still counts as written. */
    public void touch() {
        rewrite(root, root.encoded().copy());
    }

    /** Throws if the changes make the document too large, or if the engine has no room for them. */
    public void checkRoom() {
        blocks.checkRoom(root.encoded().length());
    }

    /**
     * Writes the changes to the map from which the document was opened. A new document replaces all content of the map. No
     * node may be used afterwards.
     */
    public void saveTo(SortedMapValue target) {
        checkRoom();
        if (blocks.isNew() && target.size() > 1) {
            target.removeRange(1, target.size() - 1);
        }
        if (blocks.isNew() || rootChanged) {
            target.put(Blocks.ROOT, root.encoded());
        }
        blocks.save(target);
    }

    private void rewrite(Node target, Bytes value) {
        changed = true;
        Node parent = target.parent();
        if (parent == null) {
            root = new Node(blocks, value);
            rootChanged = true;
            return;
        }
        Container container = parent.container();
        container.splice(
                target.index(), target.index() + 1, ByteBuilder.concat(target.encodedName(), value, Bytes.EMPTY), 1);
        Bytes rewritten = container.encode();
        if (!parent.isLarge() || !rewritten.equals(parent.encoded())) {
            rewrite(parent, rewritten);
        }
    }

    private ValueBuilder builder() {
        return new ValueBuilder(blocks, SMALL_VALUE);
    }

    /** A value without blocks is complete in its bytes. */
    private static ValueBuilder add(ValueBuilder builder, Document value) {
        return value.blocks.bytes() == 0 ? builder.encoded(value.root.encoded()) : builder.copy(value.root);
    }
}
