package io.mortise.geo;

import io.mortise.api.command.Arguments;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import java.util.DoubleSummaryStatistics;

/**
 * The area of {@code BYPOLYGON}. Its edges are straight on a map of longitude against latitude, so none crosses the date
 * line. Where edges cross each other, a point is inside if a ray from it crosses an odd number of them.
 */
final class Polygon {
    private final Point[] vertices;

    private Polygon(Point[] vertices) {
        this.vertices = vertices;
    }

    /** Consumes the number of vertices and their coordinates. */
    static Polygon parse(Arguments arguments, Options options) {
        long count = arguments.integerIn(
                options.next(), Integer.MIN_VALUE, Integer.MAX_VALUE, "ERR invalid number of vertices");
        if (count < 3 || count > options.remaining() / 2) {
            throw new CommandException("ERR GEOSEARCH BYPOLYGON must have at least 3 vertices");
        }
        Point[] vertices = new Point[(int) count];
        for (int index = 0; index < count; index++) {
            vertices[index] = Point.parse(arguments, options.next());
            options.next();
        }
        return new Polygon(vertices);
    }

    /** The point from which distances are measured: the mean of the vertices in space, moved to the surface. */
    Point centre() {
        double x = 0;
        double y = 0;
        double z = 0;
        for (Point vertex : vertices) {
            double longitude = Math.toRadians(vertex.longitude());
            double latitude = Math.toRadians(vertex.latitude());
            x += Math.cos(latitude) * Math.cos(longitude);
            y += Math.cos(latitude) * Math.sin(longitude);
            z += Math.sin(latitude);
        }
        return new Point(Math.toDegrees(Math.atan2(y, x)), Math.toDegrees(Math.atan2(z, Math.hypot(x, y))));
    }

    Neighbourhood neighbourhood() {
        DoubleSummaryStatistics longitudes = new DoubleSummaryStatistics();
        DoubleSummaryStatistics latitudes = new DoubleSummaryStatistics();
        for (Point vertex : vertices) {
            longitudes.accept(vertex.longitude());
            latitudes.accept(vertex.latitude());
        }
        double halfWidth = (longitudes.getMax() - longitudes.getMin()) / 2;
        double halfHeight = (latitudes.getMax() - latitudes.getMin()) / 2;
        return new Neighbourhood(
                new Point(longitudes.getMin() + halfWidth, latitudes.getMin() + halfHeight), halfWidth, halfHeight);
    }

    /** Counts the edges that pass east of the point. */
    boolean contains(Point point) {
        int crossings = 0;
        Point from = vertices[vertices.length - 1];
        for (Point to : vertices) {
            if ((from.latitude() > point.latitude()) != (to.latitude() > point.latitude())) {
                double share = (point.latitude() - to.latitude()) / (from.latitude() - to.latitude());
                crossings += point.longitude() < to.longitude() + share * (from.longitude() - to.longitude()) ? 1 : 0;
            }
            from = to;
        }
        return crossings % 2 == 1;
    }
}
