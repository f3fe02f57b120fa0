package io.mortise.search.match;

import io.mortise.search.index.Document;
import io.mortise.search.schema.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Matches what any child matches. With one child it serves to weigh that child's score.
 *
 * @param takesBest whether the score is that of the best child, and not the sum
 */
record OrMatcher(Context context, List<Matcher> children, double weight, boolean takesBest) implements Matcher {

    @Override
    public long estimate(long limit) {
        long sum = 0;
        for (int index = 0; index < children.size() && sum < limit; index++) {
            sum += children.get(index).estimate(limit);
        }
        return sum;
    }

    @Override
    public RoaringBitmap select() {
        RoaringBitmap found = new RoaringBitmap();
        for (Matcher child : children) {
            context.budget().checkTime();
            found.or(child.select());
        }
        return found;
    }

    @Override
    public @Nullable RoaringBitmap narrow(RoaringBitmap candidates) {
        return children.size() == 1 ? children.get(0).narrow(candidates) : Matcher.super.narrow(candidates);
    }

    @Override
    public boolean matches(Document document) {
        for (Matcher child : children) {
            if (child.matches(document)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public double score(Document document) {
        double total = 0;
        for (Matcher child : children) {
            double score = child.isTextual() && child.matches(document) ? child.score(document) : 0;
            total = takesBest ? Math.max(total, score) : total + score;
        }
        return weight * total;
    }

    @Override
    public boolean isTextual() {
        return children.stream().anyMatch(Matcher::isTextual);
    }

    @Override
    public boolean wants(Field field, String word) {
        return children.stream().anyMatch(child -> child.wants(field, word));
    }
}
