package io.mortise.vectorsets;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.value.SortedMapValue;
import io.mortise.vectorindex.GraphStore;
import io.mortise.vectorindex.MapGraphStore;
import io.mortise.vectorindex.VectorIndex;
import io.mortise.vectorindex.VectorSpace;
import java.nio.ByteBuffer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A vector set in a key's map, for the time of one command. Each element is a node of the graph.
 *
 * <pre>
 * field           value
 * empty           | dimensions: 4 | input dimensions: 4 | quantization: 4 | m: 4 | with attributes: 4 | insertions: 8 |
 * 1 to 3, ...     the graph; see {@link MapGraphStore}
 * 'e', node: 4    | length of the name: 4 | name | attributes |
 * 'n', name       | node: 4 |
 * 'p'             the matrix of the {@link Projection}
 * </pre>
 */
final class VectorSet {

    /** What {@link #nodeOf} returns for a name that the set lacks. */
    static final int ABSENT = -1;

    private static final Bytes HEADER = Bytes.EMPTY;
    private static final int HEADER_BYTES = 28;
    private static final byte ELEMENT = 'e';
    private static final byte NAME = 'n';
    private static final Bytes FIRST_NAME = Bytes.wrap(new byte[] {NAME});

    private final SortedMapValue map;
    private final Shape shape;
    private final VectorSpace space;
    private final GraphStore graph;
    private int withAttributes;
    private long insertions;

    /** A new set in an empty map. It needs an element before the command ends. */
    VectorSet(SortedMapValue map, Shape shape) {
        this.map = map;
        this.shape = shape;
        this.space = shape.space();
        this.graph = new MapGraphStore(map, space);
    }

    /** The set in the command's key, or null if the key does not exist. */
    static @Nullable VectorSet of(Call call) {
        return in(mapOf(call));
    }

    static SortedMapValue mapOf(Call call) {
        return call.keyspace().map(call.key(1), VectorSetsExtension.TYPE);
    }

    static @Nullable VectorSet in(SortedMapValue map) {
        Bytes stored = map.get(HEADER);
        if (stored == null) {
            return null;
        }
        ByteBuffer header = buffer(stored);
        Shape shape =
                new Shape(header.getInt(), header.getInt(), Shape.QUANTIZATIONS.get(header.getInt()), header.getInt());
        VectorSet set = new VectorSet(map, shape);
        set.withAttributes = header.getInt();
        set.insertions = header.getLong();
        return set;
    }

    Shape shape() {
        return shape;
    }

    VectorSpace space() {
        return space;
    }

    GraphStore graph() {
        return graph;
    }

    VectorIndex index() {
        return new VectorIndex(space, graph, shape.m());
    }

    Projection projection() {
        return new Projection(map, shape);
    }

    int size() {
        return graph.size();
    }

    /** How many elements have attributes. */
    int withAttributes() {
        return withAttributes;
    }

    /** How many vectors have been added or replaced since the set was created or loaded, those loaded included. */
    long insertions() {
        return insertions;
    }

    int nodeOf(Bytes name) {
        Bytes node = map.get(nameField(name));
        return node == null ? ABSENT : buffer(node).getInt();
    }

    Bytes name(int node) {
        Bytes element = element(node);
        return element.slice(Integer.BYTES, nameEnd(element));
    }

    /** The node's attributes, which are empty if it has none. */
    Bytes attributes(int node) {
        Bytes element = element(node);
        return element.slice(nameEnd(element), element.length());
    }

    /** Visits the names in order, from the first that is not below the given one, until the visitor returns false. */
    void visitNames(Bytes from, Predicate<Bytes> visitor) {
        map.visitFrom(
                nameField(from),
                (field, node) -> field.startsWith(FIRST_NAME) && visitor.test(field.slice(1, field.length())));
    }

    /** Adds an element or replaces its vector, and returns whether it is new. Null attributes leave the present ones. */
    boolean put(Bytes name, Bytes vector, @Nullable Bytes attributes, int breadth) {
        int node = nodeOf(name);
        if (node == ABSENT) {
            addName(index().add(vector, breadth, name.hashCode()), name, attributes == null ? Bytes.EMPTY : attributes);
            return true;
        }
        index().replace(node, vector, breadth);
        insertions++;
        if (attributes != null) {
            setAttributes(node, name, attributes);
        } else {
            writeHeader();
        }
        return false;
    }

    /** Names a new node of the graph, and returns whether no other had that name. */
    boolean addName(int node, Bytes name, Bytes attributes) {
        insertions++;
        withAttributes += attributes.isEmpty() ? 0 : 1;
        writeHeader();
        writeElement(node, name, attributes);
        return writeNodeOf(name, node);
    }

    void setAttributes(int node, Bytes name, Bytes attributes) {
        withAttributes += (attributes.isEmpty() ? 0 : 1) - (attributes(node).isEmpty() ? 0 : 1);
        writeHeader();
        writeElement(node, name, attributes);
    }

    /** Removes an element. With the last one the map is left empty. */
    void remove(int node, Bytes name) {
        int last = size() - 1;
        if (last == 0) {
            map.removeRange(0, map.size());
            return;
        }
        withAttributes -= attributes(node).isEmpty() ? 0 : 1;
        writeHeader();
        index().remove(node);
        map.remove(nameField(name));
        if (node != last) {
            map.put(elementField(node), element(last).copy());
            writeNodeOf(name(node), node);
        }
        map.remove(elementField(last));
    }

    private Bytes element(int node) {
        return requireNonNull(map.get(elementField(node)));
    }

    private void writeElement(int node, Bytes name, Bytes attributes) {
        ByteBuffer element = ByteBuffer.allocate(Math.addExact(Integer.BYTES + name.length(), attributes.length()));
        element.putInt(name.length()).put(buffer(name)).put(buffer(attributes));
        map.put(elementField(node), Bytes.wrap(element.array()));
    }

    private boolean writeNodeOf(Bytes name, int node) {
        return map.put(
                nameField(name),
                Bytes.wrap(ByteBuffer.allocate(Integer.BYTES).putInt(node).array()));
    }

    private void writeHeader() {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES)
                .putInt(shape.dimensions())
                .putInt(shape.inputDimensions())
                .putInt(shape.quantizationNumber())
                .putInt(shape.m())
                .putInt(withAttributes)
                .putLong(insertions);
        map.put(HEADER, Bytes.wrap(header.array()));
    }

    private static int nameEnd(Bytes element) {
        return Integer.BYTES + buffer(element).getInt();
    }

    private static Bytes elementField(int node) {
        return MapGraphStore.field(ELEMENT, node);
    }

    private static Bytes nameField(Bytes name) {
        byte[] field = new byte[1 + name.length()];
        field[0] = NAME;
        name.copyTo(field, 1);
        return Bytes.wrap(field);
    }

    private static ByteBuffer buffer(Bytes bytes) {
        return ByteBuffer.wrap(bytes.array(), bytes.offset(), bytes.length());
    }
}
