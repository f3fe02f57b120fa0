package io.mortise.vectorindex;

import io.github.jbellis.jvector.graph.NodeQueue;
import io.github.jbellis.jvector.util.BoundedLongHeap;
import io.mortise.api.bytes.Bytes;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * An HNSW graph of vectors. All its state is in the {@link GraphStore}, so an instance is cheap to create. Searches may run
 * at the same time if the store allows it. A change must run alone.
 *
 * <p>The <em>breadth</em> of a search, often called EF, is how many of the nearest nodes it keeps track of. A larger one
 * finds the true nearest nodes more often, and takes longer. All vectors are {@linkplain VectorSpace#encode encoded}.
 */
public final class VectorIndex {

    /** A node has at most this many levels. */
    public static final int MAX_LEVELS = 17;

    /** Up to this many nodes for each unit of breadth, comparing all of them is quicker than following links. */
    private static final int SCANNED_PER_BREADTH = 10;

    /**
     * On its first use JVector warns that it lacks the incubating Vector API, and cannot estimate object sizes. Neither
     * concerns the parts in use here. The constant keeps the logger, and so its level, from being collected.
     */
    private static final Logger JVECTOR_LOG = Logger.getLogger("io.github.jbellis.jvector");

    static {
        JVECTOR_LOG.setLevel(Level.SEVERE);
    }

    private final VectorSpace space;
    private final GraphStore store;
    private final int m;

    /**
     * Opens the store's graph.
     *
     * @param m a node keeps about this many links at each level, and twice as many at level 0. It is at least 4.
     */
    public VectorIndex(VectorSpace space, GraphStore store, int m) {
        if (m < 4) {
            throw new IllegalArgumentException("A node needs at least 4 links, not " + m);
        }
        this.space = space;
        this.store = store;
        this.m = m;
    }

    /**
     * Adds a node, and returns its number.
     *
     * @param seed decides the node's levels. The same changes with the same seeds build the same graph.
     */
    public int add(Bytes vector, int breadth, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int levels = 1;
        while (levels < MAX_LEVELS && random.nextInt(m) == 0) {
            levels++;
        }
        int node = store.size();
        store.setVector(node, vector);
        linker().connect(node, levels, Math.max(breadth, m));
        return node;
    }

    /** Gives a node another vector. */
    public void replace(int node, Bytes vector, int breadth) {
        if (!vector.equals(store.vector(node))) {
            int levels = store.links(node).length;
            linker().disconnect(node);
            store.setVector(node, vector);
            linker().connect(node, levels, Math.max(breadth, m));
        }
    }

    /** Removes a node. The node that had the highest number takes its number. */
    public void remove(int node) {
        linker().disconnect(node);
        int last = store.size() - 1;
        if (node != last) {
            linker().renumber(last, node);
        }
        store.removeLast();
    }

    /**
     * Returns up to {@code count} near nodes that pass the filter, nearest first.
     *
     * @param maxExpansions the most nodes whose links are followed. It bounds the work where few nodes pass the filter.
     */
    public List<Match> nearest(Bytes query, int count, int breadth, IntPredicate filter, long maxExpansions) {
        int tracked = Math.max(count, breadth);
        if (store.size() <= (long) tracked * SCANNED_PER_BREADTH) {
            return exactlyNearest(query, count, filter);
        }
        List<Match> found =
                new GraphSearch(store, space.distanceFrom(query), tracked).search(0, tracked, filter, maxExpansions);
        return found.subList(0, Math.min(count, found.size()));
    }

    /** Like {@link #nearest}, but compares the query with every node. */
    public List<Match> exactlyNearest(Bytes query, int count, IntPredicate filter) {
        int wanted = Math.min(count, store.size());
        if (wanted == 0) {
            return List.of();
        }
        Distance distance = space.distanceFrom(query);
        NodeQueue best = new NodeQueue(new BoundedLongHeap(wanted), NodeQueue.Order.MIN_HEAP);
        for (int node = 0; node < store.size(); node++) {
            float score = -distance.to(store.vector(node));
            if ((best.size() < wanted || score > best.topScore()) && filter.test(node)) {
                best.push(node, score);
            }
        }
        return GraphSearch.matches(best);
    }

    /** Returns the nodes up to that distance from the query that pass the filter, nearest first. */
    public List<Match> within(Bytes query, float radius, int breadth, IntPredicate filter) {
        for (int count = Math.max(breadth, 1); ; count = (int) Math.min(4L * count, Integer.MAX_VALUE)) {
            List<Match> found = nearest(query, count, count, any -> true, Long.MAX_VALUE);
            // The nearer half of a search's results is reliable, so the radius must end within that half.
            if (count >= store.size()
                    || found.size() < count
                    || found.get(count / 2).distance() > radius) {
                return found.stream()
                        .filter(match -> match.distance() <= radius && filter.test(match.node()))
                        .toList();
            }
        }
    }

    private GraphLinker linker() {
        return new GraphLinker(space, store, m);
    }
}
