package io.mortise.vectorindex;

import io.github.jbellis.jvector.graph.GraphSearcher;
import io.github.jbellis.jvector.graph.ImmutableGraphIndex.IntMarker;
import io.github.jbellis.jvector.graph.ImmutableGraphIndex.NeighborProcessor;
import io.github.jbellis.jvector.graph.ImmutableGraphIndex.NodeAtLevel;
import io.github.jbellis.jvector.graph.ImmutableGraphIndex.View;
import io.github.jbellis.jvector.graph.NodeQueue;
import io.github.jbellis.jvector.graph.NodesIterator;
import io.github.jbellis.jvector.graph.similarity.DefaultSearchScoreProvider;
import io.github.jbellis.jvector.graph.similarity.ScoreFunction;
import io.github.jbellis.jvector.graph.similarity.ScoreFunction.ExactScoreFunction;
import io.github.jbellis.jvector.graph.similarity.SearchScoreProvider;
import io.github.jbellis.jvector.util.Bits;
import io.mortise.api.bytes.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import org.agrona.collections.IntHashSet;

/**
 * One descent through the graph's levels, by JVector's searcher. This class is the searcher's view of a {@link GraphStore}.
 * JVector looks for high scores, so a node's score is its distance, negated.
 */
final class GraphSearch implements View {

    static final Comparator<Match> NEAREST_FIRST = (one, other) -> one.distance() == other.distance()
            ? Integer.compare(one.node(), other.node())
            : Float.compare(one.distance(), other.distance());

    private static final int CACHE_LINE = 64;

    /** How much of a vector is fetched ahead. The processor follows on by itself. */
    private static final int PREFETCHED_BYTES = 512;

    /** About how many nodes a search sees for each one that it is asked to find, with room to spare. */
    private static final int SEEN_PER_RESULT = 48;

    private final GraphStore store;
    private final Distance distance;
    private final NodeAtLevel entry;
    private final GraphSearcher searcher;
    private final SearchScoreProvider scores;
    private final IntHashSet seen;
    private int nextLevel;
    private int wanted;
    private long expansionsLeft;
    private Bytes[] vectors = {};
    private int[] unseen = {};

    @SuppressWarnings("UnusedVariable") // Storing it keeps the compiler from dropping the reads that fetch ahead.
    private int prefetched;

    /** @param breadth the most nodes that {@link #search} will be asked for */
    GraphSearch(GraphStore store, Distance distance, int breadth) {
        this.store = store;
        this.distance = distance;
        nextLevel = store.links(store.entry()).length - 1;
        entry = new NodeAtLevel(nextLevel, store.entry());
        seen = new IntHashSet((int) Math.min((long) breadth * SEEN_PER_RESULT, 2L * store.size()));
        seen.add(entry.node);
        searcher = new GraphSearcher(this) {};
        scores = scores(store, distance);
        searcher.initializeInternal(scores, entry, Bits.ALL);
    }

    int topLevel() {
        return entry.level;
    }

    /**
     * Returns the nearest nodes of a level that pass the filter, in order. Each call must be for a lower level.
     *
     * @param maxExpansions the most nodes whose links are followed
     */
    List<Match> search(int level, int count, IntPredicate filter, long maxExpansions) {
        expansionsLeft = Long.MAX_VALUE;
        while (nextLevel > level) {
            searchNextLevel(1, Bits.ALL);
        }
        expansionsLeft = maxExpansions;
        searchNextLevel(count, filter::test);
        return matches(searcher.approximateResults());
    }

    static SearchScoreProvider scores(GraphStore store, Distance distance) {
        return new DefaultSearchScoreProvider((ExactScoreFunction) node -> -distance.to(store.vector(node)));
    }

    static List<Match> matches(NodeQueue scored) {
        List<Match> matches = new ArrayList<>(scored.size());
        scored.foreach((node, score) -> matches.add(new Match(node, -score)));
        matches.sort(NEAREST_FIRST);
        return matches;
    }

    private void searchNextLevel(int count, Bits accepted) {
        wanted = count;
        searcher.setEntryPointsFromPreviousLayer();
        searcher.searchOneLayer(scores, count, Float.NEGATIVE_INFINITY, nextLevel--, accepted);
    }

    /**
     * Fetches all the neighbours' vectors before it compares any, so that their cache misses overlap. It passes on only the
     * nodes that could become results, which also ends a search among many equal vectors.
     */
    @Override
    public void processNeighbors(int level, int node, ScoreFunction score, IntMarker marker, NeighborProcessor found) {
        if (expansionsLeft-- <= 0) {
            return;
        }
        int count = fetchUnseen(store.links(node, level));
        NodeQueue results = searcher.approximateResults();
        boolean isFull = results.size() >= wanted;
        float farthest = isFull ? -results.topScore() : 0;
        for (int index = 0; index < count; index++) {
            float away = distance.to(vectors[index]);
            if (!isFull || away < farthest) {
                found.process(unseen[index], -away);
            } else if (level > 0) {
                seen.remove(unseen[index]); // A lower level has room for more results.
            }
        }
    }

    private int fetchUnseen(int[] links) {
        if (unseen.length < links.length) {
            unseen = new int[2 * links.length];
            vectors = new Bytes[2 * links.length];
        }
        int count = 0;
        for (int linked : links) {
            if (seen.add(linked)) {
                unseen[count] = linked;
                vectors[count++] = store.vector(linked);
            }
        }
        int sum = 0;
        for (int index = 0; index < count; index++) {
            Bytes vector = vectors[index];
            int last = vector.offset() + Math.min(vector.length(), PREFETCHED_BYTES) - 1;
            for (int offset = vector.offset(); offset < last; offset += CACHE_LINE) {
                sum += vector.array()[offset];
            }
            sum += vector.array()[last];
        }
        prefetched = sum;
        return count;
    }

    @Override
    public NodesIterator getNeighborsIterator(int level, int node) {
        return new NodesIterator.ArrayNodesIterator(store.links(node, level));
    }

    @Override
    @SuppressWarnings("deprecation") // The interface still requires it.
    public int size() {
        return store.size();
    }

    @Override
    public NodeAtLevel entryNode() {
        return entry;
    }

    @Override
    public Bits liveNodes() {
        return Bits.ALL;
    }

    @Override
    public boolean contains(int level, int node) {
        return node < store.size() && level < store.links(node).length;
    }

    @Override
    public void close() {}
}
