package io.mortise.json.tree;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A value at its place in a document. It is a view of the encoded bytes, and decodes only what is asked for.
 *
 * <p>After a change to the document, an older node still knows its name, its index and its parent, and nothing else of it
 * may be used. {@link Document#current} finds the node that is now at its place.
 */
public final class Node {

    private static final double[] POWERS_OF_TEN = IntStream.rangeClosed(0, ValueBuilder.MAX_SCALE)
            .mapToDouble(exponent -> Math.pow(10, exponent))
            .toArray();

    private final Blocks blocks;
    private final @Nullable Node parent;
    private final int index;
    private final byte[] array;

    /** Where the item starts. A member's name lies between this and {@link #at}. */
    private final int start;

    /** Where the value starts. */
    private final int at;

    /** Where the last of the items ends that follow in the same array. */
    private final int limit;

    /** The root of a document. */
    Node(Blocks blocks, Bytes value) {
        this(blocks, null, 0, value.array(), value.offset(), value.offset(), value.offset() + value.length());
    }

    private Node(Blocks blocks, @Nullable Node parent, int index, byte[] array, int start, int at, int limit) {
        this.blocks = blocks;
        this.parent = parent;
        this.index = index;
        this.array = array;
        this.start = start;
        this.at = at;
        this.limit = limit;
    }

    /** The value's kind. */
    public Kind kind() {
        return Encoding.kind(tag());
    }

    /** The array or object that holds this value, or null for the root. */
    public @Nullable Node parent() {
        return parent;
    }

    /** The position among the parent's elements or members. */
    public int index() {
        return index;
    }

    /** Whether the parent is an object. */
    public boolean isMember() {
        return start != at;
    }

    /** A member's name. */
    public Bytes name() {
        return Encoding.string(array, start);
    }

    /** The number of arrays and objects around this value. */
    public int depth() {
        return parent == null ? 0 : parent.depth() + 1;
    }

    /** The deepest nesting of arrays and objects in this value, itself included. */
    public int height() {
        int highest = 0;
        for (Node child = child(0); child != null; child = child.next()) {
            highest = Math.max(highest, child.height());
        }
        return kind().isContainer() ? highest + 1 : 0;
    }

    /** The value of a boolean. */
    public boolean isTrue() {
        return tag() == Encoding.TRUE;
    }

    /** The value of an integer, or the bits of an unsigned one. */
    public long asLong() {
        int tag = tag();
        if (tag < Encoding.NULL) {
            return (long) tag - Encoding.SMALL_INTEGER;
        }
        return Encoding.getSigned(array, at + 1, tag == Encoding.UNSIGNED ? Long.BYTES : tag - Encoding.INTEGER + 1);
    }

    /** The value of any number. */
    public double asDouble() {
        if (isDecimal()) {
            return (double) decimalDigits()
                    / POWERS_OF_TEN[decimalScale()]; // Both are exact, so the result is the nearest double.
        }
        return switch (tag()) {
            case Encoding.DOUBLE -> Double.longBitsToDouble(Encoding.getLong(array, at + 1));
            case Encoding.UNSIGNED -> Double.parseDouble(Long.toUnsignedString(asLong()));
            default -> (double) asLong();
        };
    }

    /** Whether this is a double that is stored as the digits with which it is printed. */
    public boolean isDecimal() {
        return tag() >= Encoding.DECIMAL;
    }

    /** A decimal's digits, with its sign. */
    public long decimalDigits() {
        return Encoding.getSigned(array, at + 2, tag() - Encoding.DECIMAL + 1);
    }

    /** How many of a decimal's digits follow the point. */
    public int decimalScale() {
        return array[at + 1];
    }

    /** A string's content, in UTF-8. */
    public Bytes asString() {
        return isLarge() ? largeString().content() : Encoding.string(array, at);
    }

    /** The number of a container's items, or of a string's bytes. It is 0 for any other value. */
    public int size() {
        return switch (tag()) {
            case Encoding.ARRAY, Encoding.OBJECT -> array[at + 1] & 0xff;
            case Encoding.LARGE_ARRAY, Encoding.LARGE_OBJECT, Encoding.LARGE_STRING ->
                Encoding.getInt(array, at + Encoding.SIZE_OFFSET);
            default -> kind() == Kind.STRING ? asString().length() : 0;
        };
    }

    /** The element or member with that index, or null if there is none or this is no container. */
    public @Nullable Node child(int wanted) {
        if (!kind().isContainer() || wanted >= size()) {
            return null;
        }
        if (isLarge()) {
            Bytes items = tree().itemsFrom(wanted);
            return child(wanted, items.array(), items.offset(), items.offset() + items.length());
        }
        return child(
                wanted, array, Encoding.skipItems(array, at + Encoding.CONTAINER_HEADER, wanted, isObject()), end());
    }

    /** The parent's next element or member, or null. */
    public @Nullable Node next() {
        if (parent == null) {
            return null;
        }
        int end = end();
        return end < limit ? parent.child(index + 1, array, end, limit) : parent.child(index + 1);
    }

    /** The member with that name, or null if there is none or this is no object. */
    public @Nullable Node member(Bytes name) {
        if (tag() == Encoding.LARGE_OBJECT) {
            return names().find(name, candidate -> {
                Node member = requireNonNull(child(candidate));
                return member.name().equals(name) ? member : null;
            });
        }
        if (tag() == Encoding.OBJECT) {
            int end = end();
            for (int item = at + Encoding.CONTAINER_HEADER, position = 0; item < end; position++) {
                if (Encoding.string(array, item).equals(name)) {
                    return child(position, array, item, end);
                }
                item = Encoding.skipItems(array, item, 1, true);
            }
        }
        return null;
    }

    /**
     * Whether the other value has the same content. The order of members does not matter.
     *
     * @param strict whether an integer differs from a double of the same value
     */
    public boolean hasSameValue(Node other, boolean strict) {
        Kind kind = kind();
        if (kind != other.kind()) {
            return !strict && kind.isNumber() && other.kind().isNumber() && asDouble() == other.asDouble();
        }
        return switch (kind) {
            case NULL, BOOLEAN -> tag() == other.tag();
            case INTEGER, UNSIGNED -> asLong() == other.asLong();
            case DOUBLE -> asDouble() == other.asDouble();
            case STRING -> size() == other.size() && asString().equals(other.asString());
            case ARRAY, OBJECT -> size() == other.size() && hasSameItems(other, strict);
        };
    }

    /** The length of the value's stored form, with that of its large parts. */
    public long storedBytes() {
        return parent == null ? end() - at + blocks.bytes() : end() - at + bytesInBlocks();
    }

    /** The value's bytes. */
    Bytes encoded() {
        return Bytes.wrap(array, at, end() - at);
    }

    /** The value's bytes, after those of a member's name. */
    Bytes item() {
        return Bytes.wrap(array, start, end() - start);
    }

    /** The bytes of a member's name, or none. */
    Bytes encodedName() {
        return Bytes.wrap(array, start, at - start);
    }

    /** Whether the value's content is in blocks of its own. */
    boolean isLarge() {
        return tag() >= Encoding.LARGE_STRING && tag() <= Encoding.LARGE_OBJECT;
    }

    LargeString largeString() {
        return LargeString.decode(blocks, array, at);
    }

    /** Opens an array or object for changes. */
    Container container() {
        return isLarge()
                ? new Container(blocks, tree(), isObject() ? names() : null, size())
                : new Container(blocks, isObject(), encoded().slice(Encoding.CONTAINER_HEADER, end() - at), size());
    }

    /** Removes the blocks of this value and of all values within it. */
    void deleteBlocks() {
        for (Node child = child(0); child != null; child = child.next()) {
            child.deleteBlocks();
        }
        if (tag() == Encoding.LARGE_STRING) {
            largeString().delete();
        } else if (isLarge()) {
            container().deleteBlocks();
        }
    }

    private boolean hasSameItems(Node other, boolean strict) {
        Node theirs = other.child(0);
        for (Node mine = child(0); mine != null && theirs != null; mine = mine.next(), theirs = theirs.next()) {
            Node counterpart = !isObject() || mine.name().equals(theirs.name()) ? theirs : other.member(mine.name());
            if (counterpart == null || !mine.hasSameValue(counterpart, strict)) {
                return false;
            }
        }
        return true;
    }

    private long bytesInBlocks() {
        long bytes = tag() == Encoding.LARGE_STRING ? size() : tag() == Encoding.LARGE_OBJECT ? names().bytes() : 0;
        for (Node child = child(0); child != null; child = child.next()) {
            bytes += child.bytesInBlocks() + (isLarge() ? child.end() - child.start : 0);
        }
        return bytes;
    }

    private Node child(int position, byte[] items, int item, int end) {
        return new Node(blocks, this, position, items, item, isObject() ? Encoding.end(items, item) : item, end);
    }

    private ItemTree tree() {
        return ItemTree.decode(blocks, isObject(), array, at);
    }

    private NameIndex names() {
        return NameIndex.decode(blocks, array, at);
    }

    private boolean isObject() {
        return tag() == Encoding.OBJECT || tag() == Encoding.LARGE_OBJECT;
    }

    private int tag() {
        return array[at] & 0xff;
    }

    private int end() {
        return Encoding.end(array, at);
    }
}
