package io.mortise.search.text;

import org.jspecify.annotations.Nullable;

/** A place on the earth, in degrees. */
public record GeoPoint(double longitude, double latitude) {

    /** The radius that Redis's geo commands use. */
    public static final double EARTH_METRES = 6_372_797.560856;

    private static final double MAX_LATITUDE = 85.05112878;

    /** Parses {@code "longitude,latitude"}, where a space may stand for the comma. Returns null if that is no place. */
    public static @Nullable GeoPoint parse(String text) {
        int split = text.contains(",") ? text.indexOf(',') : text.indexOf(' ');
        if (split < 0) {
            return null;
        }
        GeoPoint point = new GeoPoint(
                Text.number(text.substring(0, split).strip()),
                Text.number(text.substring(split + 1).strip()));
        return point.isValid() ? point : null;
    }

    public boolean isValid() {
        return Math.abs(longitude) <= 180 && Math.abs(latitude) <= MAX_LATITUDE;
    }

    /** The distance along a great circle. */
    public double metresTo(double otherLongitude, double otherLatitude) {
        double north = Math.sin(Math.toRadians(otherLatitude - latitude) / 2);
        double east = Math.sin(Math.toRadians(otherLongitude - longitude) / 2);
        double shrinking = Math.cos(Math.toRadians(latitude)) * Math.cos(Math.toRadians(otherLatitude));
        return 2 * EARTH_METRES * Math.asin(Math.min(1, Math.sqrt(north * north + shrinking * east * east)));
    }
}
