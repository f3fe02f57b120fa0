package io.mortise.geo;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedSetValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Finds the members that lie within a shape. */
final class AreaSearch {
    /** How many members are read between two checks of the limit. */
    private static final int BATCH = 256;

    /** A point's distance from the centre in metres, or NaN if it is outside. */
    private final ToDoubleFunction<Point> distanceWithin;

    private final long limit;
    private final Neighbourhood neighbourhood;
    private final List<Match> matches = new ArrayList<>();

    private AreaSearch(Neighbourhood neighbourhood, ToDoubleFunction<Point> distanceWithin, long limit) {
        this.distanceWithin = distanceWithin;
        this.limit = limit;
        this.neighbourhood = neighbourhood;
    }

    /** At most {@code limit} matches, in no useful order. */
    static List<Match> find(SortedSetValue places, Point centre, SearchArea shape, long limit) {
        return new AreaSearch(new Neighbourhood(centre, shape), point -> shape.distanceWithin(centre, point), limit)
                .run(places);
    }

    /** At most {@code limit} matches within a polygon, in no useful order. */
    static List<Match> find(SortedSetValue places, Polygon polygon, long limit) {
        Point centre = polygon.centre();
        return new AreaSearch(
                        polygon.neighbourhood(),
                        point -> polygon.contains(point) ? centre.metresTo(point) : Double.NaN,
                        limit)
                .run(places);
    }

    private List<Match> run(SortedSetValue places) {
        for (Neighbourhood.ScoreRange range : neighbourhood.ranges()) {
            read(places, range);
        }
        return matches;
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
            double metres = distanceWithin.applyAsDouble(point);
            if (!Double.isNaN(metres)) {
                matches.add(new Match(member, score, metres));
            }
        }
    }

    /** A member, which is a view, with its score and its distance from the centre. */
    record Match(Bytes member, double score, double metres) {}
}
