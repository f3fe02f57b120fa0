package io.mortise.vectorsets;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.SortedMapValue;
import java.util.List;
import java.util.function.Consumer;

/**
 * A vector set as Redis saves it, with its graph, so that neither server has to build the graph again.
 *
 * <pre>
 * set:      | dimensions | size | quantization + m·256 | flags | input dimensions and matrix, if projected | elements |
 * element:  | name | attributes, if any element has some | components | count of the integers that follow |
 *           | id | top level + form·2²⁴ | levels | norm + range·2³², as the bits of floats |
 * level:    | count of links | room for links | the linked ids | in form 1, the farthest link |
 * </pre>
 *
 * Mortise writes form 0, for which Redis finds each farthest link itself.
 */
final class VectorSetCodec implements RdbCodec {

    static final int PROJECTED = 1;
    static final int HAS_ATTRIBUTES = 2;

    @Override
    public int encodingVersion() {
        return 0;
    }

    @Override
    public void write(SortedMapValue value, Output output) {
        VectorSet set = requireNonNull(VectorSet.in(value));
        Shape shape = set.shape();
        boolean hasAttributes = set.withAttributes() > 0;
        output.integer(shape.dimensions());
        output.integer(set.size());
        output.integer(shape.quantizationNumber() | shape.m() << Byte.SIZE);
        output.integer((shape.isProjected() ? PROJECTED : 0) | (hasAttributes ? HAS_ATTRIBUTES : 0));
        if (shape.isProjected()) {
            output.integer(shape.inputDimensions());
            output.string(value, Projection.FIELD);
        }
        for (int node = 0; node < set.size(); node++) {
            output.string(set.name(node));
            if (hasAttributes) {
                output.string(set.attributes(node));
            }
            writeNode(set, node, output);
        }
    }

    @Override
    public void read(Input input, SortedMapValue value) {
        new VectorSetReader(input).readInto(value);
    }

    /** As in Redis, the graph does not count. */
    @Override
    public boolean digest(SortedMapValue value, Consumer<List<Bytes>> groups) {
        VectorSet set = requireNonNull(VectorSet.in(value));
        groups.accept(List.of(Bytes.of(set.size()), Bytes.of(set.shape().dimensions())));
        for (int node = 0; node < set.size(); node++) {
            Bytes components = set.space().components(set.graph().vector(node));
            Bytes attributes = set.attributes(node);
            groups.accept(
                    attributes.isEmpty()
                            ? List.of(components, set.name(node))
                            : List.of(components, set.name(node), attributes));
        }
        return true;
    }

    private static void writeNode(VectorSet set, int node, Output output) {
        Bytes vector = set.graph().vector(node);
        int[][] links = set.graph().links(node);
        long integers = 3;
        for (int[] level : links) {
            integers += 2L + level.length;
        }
        output.string(set.space().components(vector));
        output.integer(integers);
        output.integer(node + 1L);
        output.integer(links.length - 1L);
        for (int level = 0; level < links.length; level++) {
            output.integer(links[level].length);
            output.integer(Math.max(links[level].length, set.shape().m() * (level == 0 ? 2 : 1)));
            for (int linked : links[level]) {
                output.integer(linked + 1L);
            }
        }
        output.integer(bits(set.space().range(vector)) << Integer.SIZE
                | bits(set.space().norm(vector)));
    }

    private static long bits(float number) {
        return Integer.toUnsignedLong(Float.floatToRawIntBits(number));
    }
}
