package io.mortise.search.index;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.search.schema.Field;
import io.mortise.vectorindex.GraphStore;
import io.mortise.vectorindex.Match;
import io.mortise.vectorindex.Metric;
import io.mortise.vectorindex.Quantization;
import io.mortise.vectorindex.VectorIndex;
import io.mortise.vectorindex.VectorSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.roaringbitmap.RoaringBitmap;

/**
 * The HNSW graph of a vector field. Each of a document's vectors is a node.
 *
 * <p>A search spends most of its time waiting for vectors to come from memory. For the cosine, a node therefore has a copy of its
 * vector with one byte for each dimension. The graph then only proposes documents, and the caller compares their exact vectors.
 */
public final class VectorGraph implements FieldIndex {

    private static final int FEWEST_LINKS = 4;

    /** Shorter vectors load quickly anyway, and many of them would round to the same bytes. */
    private static final int FEWEST_QUANTIZED_DIMENSIONS = 64;

    /** A quantized distance has a standard error of at most 0.005. */
    private static final float QUANTIZATION_MARGIN = 0.03f;

    /** A quantized search proposes this part of the nodes that it keeps track of, or twice as many as are wanted. */
    private static final int TRACKED_PER_PROPOSED = 4;

    private final Field field;
    private final VectorSpace exact;
    private final VectorSpace space;
    private final Nodes nodes = new Nodes();
    private final VectorIndex graph;
    private final Map<Integer, List<Integer>> nodesByDocument = new HashMap<>();
    private long insertions;

    VectorGraph(Field field) {
        this.field = field;
        this.exact = field.vectorOptions().space();
        this.space = exact.metric() == Metric.COSINE && exact.dimensions() >= FEWEST_QUANTIZED_DIMENSIONS
                ? new VectorSpace(exact.dimensions(), Metric.COSINE, Quantization.INT8)
                : exact;
        this.graph = new VectorIndex(
                space, nodes, Math.max(FEWEST_LINKS, field.vectorOptions().m()));
    }

    public int size() {
        return nodes.size;
    }

    /** Documents that pass the filter. Those of about the {@code count} nearest vectors are among them. */
    public RoaringBitmap nearest(Bytes query, int count, int breadth, IntPredicate filter) {
        int proposed =
                isQuantized() ? (int) Math.min(size(), Math.max(2L * count, breadth / TRACKED_PER_PROPOSED)) : count;
        return documentsOf(graph.nearest(
                stored(query), proposed, breadth, node -> filter.test(nodes.documents[node]), Long.MAX_VALUE));
    }

    /** About the documents that have a vector within that distance, and perhaps some whose vectors are a little further. */
    public RoaringBitmap within(Bytes query, float radius) {
        float reach = isQuantized() ? radius + QUANTIZATION_MARGIN : radius;
        return documentsOf(
                graph.within(stored(query), reach, field.vectorOptions().efRuntime(), node -> true));
    }

    @Override
    public long add(Document document) {
        for (Bytes vector : document.vectors(field)) {
            int node = graph.add(stored(vector), field.vectorOptions().efConstruction(), insertions++);
            nodes.documents[node] = document.id;
            nodesByDocument
                    .computeIfAbsent(document.id, unused -> new ArrayList<>(1))
                    .add(node);
        }
        return bytes(document);
    }

    @Override
    public long remove(Document document) {
        List<Integer> own = nodesByDocument.getOrDefault(document.id, List.of());
        while (!own.isEmpty()) {
            int node = own.remove(own.size() - 1);
            int last = nodes.size - 1;
            graph.remove(node);
            if (node != last) {
                nodes.documents[node] = nodes.documents[last];
                List<Integer> moved = requireNonNull(nodesByDocument.get(nodes.documents[node]));
                moved.set(moved.indexOf(last), node);
            }
        }
        nodesByDocument.remove(document.id);
        return bytes(document);
    }

    private boolean isQuantized() {
        return space.quantization() != exact.quantization();
    }

    private Bytes stored(Bytes vector) {
        return isQuantized() ? space.encode(exact.decode(vector)) : vector;
    }

    private long bytes(Document document) {
        long copy = isQuantized() ? 48 + space.encodedBytes() : 0;
        return document.vectors(field).length
                * (180 + 8L * field.vectorOptions().m() + copy);
    }

    private RoaringBitmap documentsOf(List<Match> matches) {
        RoaringBitmap documents = new RoaringBitmap();
        matches.forEach(match -> documents.add(nodes.documents[match.node()]));
        return documents;
    }

    /** A vector that is not quantized is shared with its document. */
    private static final class Nodes implements GraphStore {
        private static final int[][] NO_LINKS = {};

        private Bytes[] vectors = {};
        private int[][][] links = {};
        private int[] documents = {};
        private int size;
        private int entry;

        @Override
        public int size() {
            return size;
        }

        @Override
        public Bytes vector(int node) {
            return vectors[node];
        }

        @Override
        public void setVector(int node, Bytes encoded) {
            if (node == vectors.length) {
                int capacity = node + node / 2 + 16;
                vectors = Arrays.copyOf(vectors, capacity);
                links = Arrays.copyOf(links, capacity);
                documents = Arrays.copyOf(documents, capacity);
            }
            if (node == size) {
                links[size++] = NO_LINKS;
            }
            vectors[node] = encoded;
        }

        @Override
        public int[][] links(int node) {
            return links[node].clone();
        }

        @Override
        public int[] links(int node, int level) {
            return links[node][level];
        }

        @Override
        public void setLinks(int node, int[][] levels) {
            links[node] = levels.clone();
        }

        @Override
        public void removeLast() {
            vectors[--size] = Bytes.EMPTY;
            links[size] = NO_LINKS;
        }

        @Override
        public int entry() {
            return entry;
        }

        @Override
        public void setEntry(int node) {
            entry = node;
        }
    }
}
