package io.mortise.search.match;

import io.mortise.search.index.Document;
import org.roaringbitmap.RoaringBitmap;

/** Matches what the child does not. */
record NotMatcher(Context context, Matcher child) implements Matcher {

    @Override
    public long estimate(long limit) {
        return context.index().size();
    }

    @Override
    public RoaringBitmap select() {
        return RoaringBitmap.andNot(context.index().all(), child.select());
    }

    @Override
    public RoaringBitmap narrow(RoaringBitmap candidates) {
        return RoaringBitmap.andNot(candidates, context.narrow(candidates, child));
    }

    @Override
    public boolean matches(Document document) {
        return !child.matches(document);
    }
}
