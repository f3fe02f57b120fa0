package io.mortise.geo;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Reply;
import io.mortise.api.value.SortedSetValue;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** A position on the Earth, in degrees. */
record Point(double longitude, double latitude) {
    /** In metres. Redis takes the Earth for a sphere of this size. */
    static final double EARTH_RADIUS = 6372797.560856;

    /** The sine of half the angle between two points about 100 km apart. */
    private static final double SMALL_SINE = 0x1p-7;

    private static final int REPLY_DECIMALS = 17;
    private static final int ERROR_DECIMALS = 6;

    /** Reads a longitude and the latitude after it. */
    static Point parse(Arguments arguments, int position) {
        double longitude = arguments.decimal(position);
        double latitude = arguments.decimal(position + 1);
        if (Math.abs(longitude) > Geohash.MAX_LONGITUDE || Math.abs(latitude) > Geohash.MAX_LATITUDE) {
            throw new CommandException(
                    "ERR invalid longitude,latitude pair " + quote(longitude) + "," + quote(latitude));
        }
        return new Point(longitude, latitude);
    }

    /** Where a member is, or null if it is absent. */
    static @Nullable Point of(SortedSetValue places, Bytes member) {
        double score = places.score(member);
        return Double.isNaN(score) ? null : Geohash.point(score);
    }

    /** The great-circle distance, by the haversine formula. */
    double metresTo(Point other) {
        double across = Math.sin((Math.toRadians(other.longitude) - Math.toRadians(longitude)) / 2);
        if (across == 0) {
            return metresToParallel(other.latitude);
        }
        double from = Math.toRadians(latitude);
        double to = Math.toRadians(other.latitude);
        double along = Math.sin((to - from) / 2);
        double haversine = along * along + Math.cos(from) * Math.cos(to) * across * across;
        return 2 * EARTH_RADIUS * arcSine(Math.sqrt(Math.min(haversine, 1)));
    }

    /** The distance due north or south to a latitude. */
    double metresToParallel(double otherLatitude) {
        return EARTH_RADIUS * Math.abs(Math.toRadians(otherLatitude) - Math.toRadians(latitude));
    }

    /**
     * {@code Math.asin} is a slow native call. For the small angles of a nearby search, four terms of the series are
     * exact.
     */
    static double arcSine(double sine) {
        if (sine > SMALL_SINE) {
            return Math.asin(sine);
        }
        double square = sine * sine;
        return sine + sine * square * (1.0 / 6 + square * (3.0 / 40 + square * (5.0 / 112)));
    }

    void reply(Reply reply) {
        reply.array(2);
        reply.decimal(digits(longitude));
        reply.decimal(digits(latitude));
    }

    private static Bytes digits(double degrees) {
        return Bytes.of(round(degrees, REPLY_DECIMALS).stripTrailingZeros().toPlainString());
    }

    /** As C's {@code %f}. */
    private static String quote(double degrees) {
        double size = Math.abs(degrees);
        String sign = Math.copySign(1, degrees) < 0 ? "-" : "";
        return sign
                + (Double.isInfinite(size) ? "inf" : round(size, ERROR_DECIMALS).toPlainString());
    }

    private static BigDecimal round(double number, int decimals) {
        return new BigDecimal(number).setScale(decimals, RoundingMode.HALF_EVEN);
    }
}
