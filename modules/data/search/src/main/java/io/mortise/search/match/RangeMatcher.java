package io.mortise.search.match;

import io.mortise.search.index.Document;
import io.mortise.search.index.Postings;
import io.mortise.search.query.Query;
import io.mortise.search.schema.FieldOption;
import java.util.List;
import java.util.function.Predicate;
import org.roaringbitmap.RoaringBitmap;

/** Matches numbers in a range or points in a circle, through runs of a {@link NumberIndex}. */
record RangeMatcher(Context context, List<Iterable<Postings>> runs, boolean runsAreExact, Predicate<Document> test)
        implements Matcher {

    static Matcher of(Context context, Query.Range range) {
        if (!(range.least() <= range.most()) || range.field().has(FieldOption.NOINDEX)) {
            return new RangeMatcher(context, List.of(), true, document -> false);
        }
        Iterable<Postings> run = context.index().numbers(range.field()).between(range.least(), range.most());
        return new RangeMatcher(context, List.of(run), true, document -> {
            for (double number : document.numbers(range.field())) {
                if (number >= range.least() && number <= range.most()) {
                    return true;
                }
            }
            return false;
        });
    }

    static Matcher of(Context context, Query.Circle circle) {
        List<Iterable<Postings>> runs =
                context.index().numbers(circle.field()).around(circle.centre(), circle.metres());
        context.budget().hold(100L * runs.size());
        return new RangeMatcher(context, runs, false, document -> {
            double[] points = document.numbers(circle.field());
            for (int index = 0; index < points.length; index += 2) {
                if (circle.centre().metresTo(points[index], points[index + 1]) <= circle.metres()) {
                    return !circle.field().has(FieldOption.NOINDEX);
                }
            }
            return false;
        });
    }

    @Override
    public long estimate(long limit) {
        long count = 0;
        for (Iterable<Postings> run : runs) {
            for (Postings list : run) {
                context.budget().step();
                count += list.size();
                if (count >= limit) {
                    return count;
                }
            }
        }
        return count;
    }

    @Override
    public RoaringBitmap select() {
        RoaringBitmap found = new RoaringBitmap();
        for (Iterable<Postings> run : runs) {
            for (Postings list : run) {
                context.budget().step();
                list.addTo(found);
            }
        }
        return runsAreExact ? found : context.filter(found, test);
    }

    @Override
    public boolean matches(Document document) {
        context.budget().step();
        return test.test(document);
    }
}
