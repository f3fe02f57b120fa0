package io.mortise.geo;

import java.util.ArrayList;
import java.util.List;

/**
 * The grid cells that a search area can touch, as ranges of scores.
 *
 * <p>The area's bounding box is measured in degrees from its centre. This class picks the finest grid whose cells are
 * at least that large. The area then lies within the centre's cell and its eight neighbours, and neighbours outside the
 * bounding box are skipped. Columns wrap around at the date line, but rows do not. An area that includes a pole covers
 * every longitude.
 */
final class Neighbourhood {
    /** In degrees, about a centimetre: far more than any rounding error. */
    private static final double MARGIN = 1e-7;

    /** The steps to the columns or rows that are read, the centre's first. */
    private static final int[] STEPS = {0, 1, -1};

    private final Point centre;
    private final double latitudeReach;
    private final double longitudeReach;

    /** The grid has 2^level columns and as many rows. */
    private final int level;

    Neighbourhood(Point centre, SearchArea shape) {
        this(
                centre,
                longitudeReach(
                        shape.halfWidth(),
                        Math.min(Math.abs(centre.latitude()) + latitudeReach(shape) + MARGIN, Geohash.MAX_LATITUDE)),
                latitudeReach(shape));
    }

    /** For a bounding box that reaches that many degrees from its centre. */
    Neighbourhood(Point centre, double halfWidth, double halfHeight) {
        this.centre = centre;
        latitudeReach = halfHeight + MARGIN;
        longitudeReach = halfWidth + MARGIN;
        double fits = Math.min(Geohash.MAX_LONGITUDE / longitudeReach, Geohash.MAX_LATITUDE / latitudeReach);
        // The scores of the extra column have no room for their last bit, so the finest grid is not used.
        level = Math.max(1, Math.min(Math.getExponent(2 * fits), Geohash.LEVELS - 1));
    }

    /** A cheap filter without trigonometry. It returns true for every point in the area, and for some outside. */
    boolean mayContain(Point point) {
        double across = Math.abs(point.longitude() - centre.longitude());
        return Math.abs(point.latitude() - centre.latitude()) <= latitudeReach
                && Math.min(across, 360 - across) <= longitudeReach;
    }

    /** Ranges that do not overlap, and that hold the score of every point of the shape. */
    List<ScoreRange> ranges() {
        long last = (1L << level) - 1;
        CellRange columns = span(centre.longitude(), longitudeReach, Geohash.MAX_LONGITUDE, last);
        CellRange rows = span(centre.latitude(), latitudeReach, Geohash.MAX_LATITUDE, last);
        List<ScoreRange> ranges = new ArrayList<>();
        for (int east : STEPS) {
            for (int north : STEPS) {
                long column = columns.middle() + east;
                long row = rows.middle() + north;
                if (columns.holds(column) && rows.holds(row) && row >= 0 && row <= last) {
                    addCell(ranges, column & last, row, last);
                }
            }
        }
        return ranges;
    }

    /**
     * Adds one cell's range. The last column and row also add the extra cells that hold points exactly on the map's
     * edge.
     */
    private void addCell(List<ScoreRange> ranges, long column, long row, long last) {
        int shift = 2 * (Geohash.LEVELS - level);
        for (long east = column; east <= (column == last ? last + 1 : column); east++) {
            for (long north = row; north <= (row == last ? last + 1 : row); north++) {
                long cell = Geohash.interleave(east, north);
                ScoreRange range = new ScoreRange(cell << shift, (cell + 1) << shift);
                if (!ranges.contains(range)) { // With only two columns, east and west are the same one.
                    ranges.add(range);
                }
            }
        }
    }

    private CellRange span(double degrees, double reach, double limit, long last) {
        int shift = Geohash.LEVELS - level;
        return new CellRange(
                Geohash.index(degrees - reach, limit) >> shift,
                Math.min(Geohash.index(degrees, limit) >> shift, last),
                Geohash.index(degrees + reach, limit) >> shift);
    }

    private static double latitudeReach(SearchArea shape) {
        return Math.min(Math.toDegrees(shape.halfHeight() / Point.EARTH_RADIUS), 180);
    }

    /**
     * Returns the largest difference in longitude between two points that are at most that far apart, up to that
     * latitude.
     */
    private static double longitudeReach(double metres, double latitude) {
        double halfAngle = Math.min(metres / Point.EARTH_RADIUS, Math.PI) / 2;
        double sine = Math.sin(halfAngle) / Math.cos(Math.toRadians(latitude));
        return sine >= 1 ? 180 : Math.toDegrees(2 * Point.arcSine(sine));
    }

    /** The scores from {@code from}, inclusive, to {@code to}, exclusive. */
    record ScoreRange(long from, long to) {}

    /** The columns or rows of the two bounds and of the centre. The bounds may be off the map. */
    private record CellRange(long low, long middle, long high) {
        boolean holds(long index) {
            return index >= low && index <= high;
        }
    }
}
