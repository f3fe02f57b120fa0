package io.mortise.geo;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedSetValue;
import java.util.ArrayList;
import java.util.List;

/** Finds the members that lie within a shape. */
final class AreaSearch {
    /** How many members are read between two checks of the limit. */
    private static final int BATCH = 256;

    private final Point centre;
    private final SearchArea shape;
    private final long limit;
    private final Neighbourhood neighbourhood;
    private final List<Match> matches = new ArrayList<>();

    private AreaSearch(Point centre, SearchArea shape, long limit) {
        this.centre = centre;
        this.shape = shape;
        this.limit = limit;
        this.neighbourhood = new Neighbourhood(centre, shape);
    }

    /** At most {@code enough} matches, in no useful order. */
    static List<Match> find(SortedSetValue places, Point centre, SearchArea shape, long limit) {
        AreaSearch search = new AreaSearch(centre, shape, limit);
        for (Neighbourhood.ScoreRange range : search.neighbourhood.ranges()) {
            search.read(places, range);
        }
        return search.matches;
    }

    private void read(SortedSetValue places, Neighbourhood.ScoreRange range) {
        long rank = places.countBelow((double) range.from(), false);
        long end = places.countBelow((double) range.to(), false);
        for (; rank < end && matches.size() < limit; rank += BATCH) {
            places.visit(rank, Math.min(BATCH, end - rank), false, this::consider);
        }
    }

    private void consider(Bytes member, double score) {
        Point point = Geohash.point(score);
        if (neighbourhood.mayContain(point) && matches.size() < limit) {
            double metres = shape.distanceWithin(centre, point);
            if (!Double.isNaN(metres)) {
                matches.add(new Match(member, score, metres));
            }
        }
    }

    /** A member, which is a view, with its score and its distance from the centre. */
    record Match(Bytes member, double score, double metres) {}
}
