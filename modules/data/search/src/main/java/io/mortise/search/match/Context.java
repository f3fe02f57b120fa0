package io.mortise.search.match;

import io.mortise.search.index.Document;
import io.mortise.search.index.InvertedIndex;
import java.util.function.Predicate;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/** What the matchers of one query share. */
record Context(InvertedIndex index, QueryBudget budget) {

    /** Returns a new bitmap of the candidates that pass the test. */
    RoaringBitmap filter(RoaringBitmap candidates, Predicate<Document> test) {
        RoaringBitmap passed = new RoaringBitmap();
        for (IntIterator ids = candidates.getIntIterator(); ids.hasNext(); ) {
            budget.step();
            int id = ids.next();
            if (test.test(index.document(id))) {
                passed.add(id);
            }
        }
        return passed;
    }

    RoaringBitmap narrow(RoaringBitmap candidates, Matcher matcher) {
        budget.checkTime();
        RoaringBitmap narrowed = matcher.narrow(candidates);
        return narrowed != null ? narrowed : filter(candidates, matcher::matches);
    }
}
