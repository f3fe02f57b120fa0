package io.mortise.geo;

import io.mortise.api.command.Arguments;
import io.mortise.api.command.CommandException;

/**
 * What a search covers around its centre.
 *
 * @param round whether it is a circle, and not a box
 * @param halfWidth how far it reaches east and west, in metres
 * @param halfHeight how far it reaches north and south, in metres
 * @param unit the unit in which it was given, which is also that of the reply
 */
record SearchArea(boolean round, double halfWidth, double halfHeight, DistanceUnit unit) {
    /** Reads a radius and a unit. */
    static SearchArea circle(Arguments arguments, int position) {
        double radius = arguments.decimal(position, "ERR need numeric radius");
        if (radius < 0) {
            throw new CommandException("ERR radius cannot be negative");
        }
        DistanceUnit unit = DistanceUnit.parse(arguments, position + 1);
        return new SearchArea(true, unit.toMetres(radius), unit.toMetres(radius), unit);
    }

    /** Reads a width, a height and a unit. */
    static SearchArea box(Arguments arguments, int position) {
        double width = arguments.decimal(position, "ERR need numeric width");
        double height = arguments.decimal(position + 1, "ERR need numeric height");
        if (width < 0 || height < 0) {
            throw new CommandException("ERR height or width cannot be negative");
        }
        DistanceUnit unit = DistanceUnit.parse(arguments, position + 2);
        return new SearchArea(false, unit.toMetres(width) / 2, unit.toMetres(height) / 2, unit);
    }

    /**
     * Returns the point's distance from the centre in metres, or NaN if it is outside. A box has the same width in
     * metres at every latitude.
     */
    double distanceWithin(Point centre, Point point) {
        if (round) {
            double distance = centre.metresTo(point);
            return distance <= halfWidth ? distance : Double.NaN;
        }
        boolean inside = centre.metresToParallel(point.latitude()) <= halfHeight
                && point.metresTo(new Point(centre.longitude(), point.latitude())) <= halfWidth;
        return inside ? centre.metresTo(point) : Double.NaN;
    }
}
