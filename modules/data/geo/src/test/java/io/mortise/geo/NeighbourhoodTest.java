package io.mortise.geo;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NeighbourhoodTest {
    private final Random random = new Random(1);

    @Test
    void everyPointOfAShapeIsInExactlyOneRange() {
        int inside = 0;
        for (int round = 0; round < 5000; round++) {
            Point centre = new Point(coordinate(Geohash.MAX_LONGITUDE), coordinate(Geohash.MAX_LATITUDE));
            double width = length();
            boolean circle = random.nextBoolean();
            SearchArea shape = new SearchArea(circle, width, circle ? width : length(), DistanceUnit.M);
            Neighbourhood neighbourhood = new Neighbourhood(centre, shape);
            List<Neighbourhood.ScoreRange> ranges = neighbourhood.ranges();
            for (int trial = 0; trial < 100; trial++) {
                double score = Geohash.score(near(centre, shape));
                Point point = Geohash.point(score);
                if (!Double.isNaN(shape.distanceWithin(centre, point))) {
                    inside++;
                    long holders = ranges.stream()
                            .filter(range -> (long) score >= range.from() && (long) score < range.to())
                            .count();
                    assertThat(neighbourhood.mayContain(point) ? holders : 0)
                            .as("%s in %s around %s", point, shape, centre)
                            .isOne();
                }
            }
        }
        assertThat(inside).isGreaterThan(50_000);
    }

    @Test
    void aSmallSearchCoversATinyPartOfTheMapEvenInItsCorner() {
        SearchArea shape = new SearchArea(true, 1000, 1000, DistanceUnit.M);
        long covered = new Neighbourhood(new Point(180, Geohash.MAX_LATITUDE), shape)
                .ranges().stream().mapToLong(range -> range.to() - range.from()).sum();
        assertThat(covered).isLessThan((1L << 52) / 100_000);
    }

    /** Often on an edge of the map, or close to one. */
    private double coordinate(double limit) {
        double fromEdge = switch (random.nextInt(4)) {
            case 0 -> 0;
            case 1 -> Math.pow(10, random.nextDouble(-7, 1));
            default -> random.nextDouble(limit);
        };
        return random.nextBoolean() ? limit - fromEdge : fromEdge - limit;
    }

    private double length() {
        return Math.pow(10, random.nextDouble(-1, 7.6));
    }

    private Point near(Point centre, SearchArea shape) {
        double degreesPerMetre = Math.toDegrees(1.2 / Point.EARTH_RADIUS);
        double north =
                centre.latitude() + random.nextDouble(-1, 1) * Math.min(shape.halfHeight() * degreesPerMetre, 170);
        double latitude = Math.max(-Geohash.MAX_LATITUDE, Math.min(north, Geohash.MAX_LATITUDE));
        double reach = 1.5 * shape.halfWidth() * degreesPerMetre / Math.cos(Math.toRadians(latitude));
        double longitude = Math.IEEEremainder(centre.longitude() + random.nextDouble(-1, 1) * reach, 360);
        return new Point(random.nextInt(10) == 0 ? Math.copySign(180, longitude) : longitude, latitude);
    }
}
