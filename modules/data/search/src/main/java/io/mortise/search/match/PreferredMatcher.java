package io.mortise.search.match;

import io.mortise.search.index.Document;
import io.mortise.search.schema.Field;
import org.roaringbitmap.RoaringBitmap;

/** Matches every document, and scores those that the child matches. */
record PreferredMatcher(Context context, Matcher child) implements Matcher {

    @Override
    public long estimate(long limit) {
        return context.index().size();
    }

    @Override
    public RoaringBitmap select() {
        return context.index().all().clone();
    }

    @Override
    public RoaringBitmap narrow(RoaringBitmap candidates) {
        return candidates;
    }

    @Override
    public boolean matches(Document document) {
        return true;
    }

    @Override
    public double score(Document document) {
        return child.matches(document) ? child.score(document) : 0;
    }

    @Override
    public boolean isTextual() {
        return child.isTextual();
    }

    @Override
    public boolean wants(Field field, String word) {
        return child.wants(field, word);
    }
}
