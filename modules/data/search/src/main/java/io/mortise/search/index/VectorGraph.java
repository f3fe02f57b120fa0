package io.mortise.search.index;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.search.schema.Field;
import io.mortise.vectorindex.GraphStore;
import io.mortise.vectorindex.Match;
import io.mortise.vectorindex.VectorIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.roaringbitmap.RoaringBitmap;

/** The HNSW graph of a vector field. Each of a document's vectors is a node. */
public final class VectorGraph implements FieldIndex {

    private static final int FEWEST_LINKS = 4;

    private final Field field;
    private final Nodes nodes = new Nodes();
    private final VectorIndex graph;
    private final Map<Integer, List<Integer>> nodesByDocument = new HashMap<>();
    private long insertions;

    VectorGraph(Field field) {
        this.field = field;
        this.graph = new VectorIndex(
                field.vectorOptions().space(),
                nodes,
                Math.max(FEWEST_LINKS, field.vectorOptions().m()));
    }

    public int size() {
        return nodes.size;
    }

    /** The documents of about the {@code count} nearest vectors among those whose document passes the filter. */
    public RoaringBitmap nearest(Bytes query, int count, int breadth, IntPredicate filter) {
        return documentsOf(
                graph.nearest(query, count, breadth, node -> filter.test(nodes.documents[node]), Long.MAX_VALUE));
    }

    /** About the documents that have a vector within that distance. */
    public RoaringBitmap within(Bytes query, float radius) {
        return documentsOf(graph.within(query, radius, field.vectorOptions().efRuntime(), node -> true));
    }

    @Override
    public long add(Document document) {
        for (Bytes vector : document.vectors(field)) {
            int node = graph.add(vector, field.vectorOptions().efConstruction(), insertions++);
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

    private long bytes(Document document) {
        return document.vectors(field).length
                * (180 + 8L * field.vectorOptions().m());
    }

    private RoaringBitmap documentsOf(List<Match> matches) {
        RoaringBitmap documents = new RoaringBitmap();
        matches.forEach(match -> documents.add(nodes.documents[match.node()]));
        return documents;
    }

    /** Shares each vector with its document. */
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
