package io.mortise.vectorindex;

import io.github.jbellis.jvector.graph.NodeArray;
import io.github.jbellis.jvector.graph.diversity.VamanaDiversityProvider;
import io.github.jbellis.jvector.graph.similarity.BuildScoreProvider;
import io.github.jbellis.jvector.graph.similarity.SearchScoreProvider;
import io.github.jbellis.jvector.util.FixedBitSet;
import io.github.jbellis.jvector.vector.types.VectorFloat;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Has JVector choose the <em>diverse</em> ones among a node's possible neighbours. A neighbour is diverse if it is nearer to
 * the node than to every diverse neighbour before it. Links to those lead in different directions. Of equal vectors,
 * only the first can be diverse.
 */
final class DiverseNeighbours implements BuildScoreProvider {

    private final VectorSpace space;
    private final GraphStore store;

    private DiverseNeighbours(VectorSpace space, GraphStore store) {
        this.space = space;
        this.store = store;
    }

    /** Returns a test of whether the candidate at an index is diverse. The candidates must be in order, nearest first. */
    static IntPredicate among(List<Match> candidates, int limit, VectorSpace space, GraphStore store) {
        NodeArray scored = new NodeArray(candidates.size());
        int[] places = new int[candidates.size()];
        for (int index = 0; index < places.length; index++) {
            Match candidate = candidates.get(index);
            boolean isCopy = index > 0
                    && candidate.distance() == candidates.get(index - 1).distance()
                    && store.vector(candidate.node())
                            .equals(store.vector(candidates.get(index - 1).node()));
            places[index] = isCopy ? candidates.size() : scored.size();
            if (!isCopy) {
                scored.addInOrder(candidate.node(), -candidate.distance());
            }
        }
        FixedBitSet diverse = new FixedBitSet(candidates.size() + 1);
        new VamanaDiversityProvider(new DiverseNeighbours(space, store), 1).retainDiverse(scored, limit, 0, diverse);
        return index -> diverse.get(places[index]);
    }

    @Override
    public boolean isExact() {
        return true;
    }

    @Override
    public SearchScoreProvider diversityProviderFor(int node) {
        return GraphSearch.scores(store, space.distanceFrom(store.vector(node)));
    }

    @Override
    public SearchScoreProvider searchProviderFor(int node) {
        return diversityProviderFor(node);
    }

    @Override
    public SearchScoreProvider searchProviderFor(VectorFloat<?> vector) {
        throw new UnsupportedOperationException("Only JVector's own graph builder needs this");
    }

    @Override
    public VectorFloat<?> approximateCentroid() {
        throw new UnsupportedOperationException("Only JVector's own graph builder needs this");
    }
}
