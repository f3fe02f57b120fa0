package io.mortise.search.match;

import io.mortise.api.bytes.Bytes;
import io.mortise.search.index.Document;
import io.mortise.search.index.VectorGraph;
import io.mortise.search.schema.Field;
import io.mortise.vectorindex.Distance;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Compares one vector with the documents' vectors in one field. */
final class VectorQuery {

    /** About how many vectors a search of the graph compares for each candidate that it keeps track of. */
    private static final int COMPARISONS_PER_BREADTH = 20;

    private final Field field;
    private final Bytes vector;
    private final Distance distance;

    VectorQuery(Field field, Bytes vector) {
        this.field = field;
        this.vector = vector;
        this.distance = field.vectorOptions().space().distanceFrom(vector);
    }

    /** The distance of the document's nearest vector, or NaN if it has none. */
    double distanceTo(Document document) {
        double least = Double.NaN;
        for (Bytes own : document.vectors(field)) {
            double away = distance.to(own);
            least = least <= away ? least : away;
        }
        return least;
    }

    Matcher within(Context context, double radius) {
        Predicate<Document> test = document -> distanceTo(document) <= (float) radius;
        VectorGraph graph = context.index().graph(field);
        return new ScanMatcher(
                context,
                () -> context.filter(
                        graph == null || graph.size() == 0
                                ? context.index().having(field)
                                : graph.within(vector, (float) radius),
                        test),
                test);
    }

    /**
     * The nearest of the candidates, nearest first. The fewer nodes pass a filter, the further a search of the graph has to
     * walk. So few candidates are compared one by one, which is also exact.
     */
    List<Document> nearest(
            Context context, RoaringBitmap candidates, IntFunction<Document> documents, int count, int breadth) {
        RoaringBitmap compared = RoaringBitmap.and(candidates, context.index().having(field));
        VectorGraph graph = context.index().graph(field);
        double size = compared.getCardinality();
        if (graph != null
                && count > 0
                && size * size > (double) Math.max(count, breadth) * COMPARISONS_PER_BREADTH * graph.size()) {
            RoaringBitmap all = compared;
            int tracked = Math.max(count, breadth);
            RoaringBitmap found = graph.nearest(
                    vector,
                    graph.size() > context.index().having(field).getCardinality() ? tracked : count,
                    tracked,
                    id -> {
                        context.budget().step();
                        return all.contains(id);
                    });
            compared = found.getCardinality() >= count ? found : all;
        }
        TopK<Candidate> best = new TopK<>(
                count,
                Comparator.comparingDouble(Candidate::distance)
                        .thenComparingInt(near -> near.document().id()));
        for (IntIterator ids = compared.getIntIterator(); ids.hasNext(); ) {
            context.budget().step();
            Document document = documents.apply(ids.next());
            double away = distanceTo(document);
            if (!Double.isNaN(away)) {
                best.add(new Candidate(document, away));
            }
        }
        return best.sorted().stream().map(Candidate::document).toList();
    }

    private record Candidate(Document document, double distance) {}
}
