package io.mortise.search.match;

import io.mortise.search.index.Document;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.roaringbitmap.RoaringBitmap;

/** A condition with no list in the index, so that finding its documents may cost as much as the index is large. */
record ScanMatcher(Context context, Supplier<RoaringBitmap> finder, Predicate<Document> test) implements Matcher {

    @Override
    public long estimate(long limit) {
        return context.index().size();
    }

    @Override
    public RoaringBitmap select() {
        return finder.get();
    }

    @Override
    public boolean matches(Document document) {
        context.budget().step();
        return test.test(document);
    }
}
