package io.mortise.search.index;

import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldType;
import io.mortise.search.text.GeoPoint;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The documents of a numeric or geo field, ordered by a number. For a point, that number counts along rows of latitude, so
 * that a circle is covered by one range in each row that it touches.
 */
public final class NumberIndex implements FieldIndex {

    private static final int VALUE_BYTES = 90;
    private static final int ROWS_PER_DEGREE = 20;

    /** More than the 360 degrees of a row. */
    private static final int ROW_WIDTH = 512;

    private final Field field;
    private final NavigableMap<Double, Postings> byValue = new TreeMap<>();

    NumberIndex(Field field) {
        this.field = field;
    }

    /** The lists of the values from {@code least} to {@code most}, both included. */
    public Iterable<Postings> between(double least, double most) {
        return least > most
                ? List.of()
                : byValue.subMap(least + 0.0, true, most + 0.0, true).values();
    }

    /** Runs of lists that hold every point within the circle, and some outside it. */
    public List<Iterable<Postings>> around(GeoPoint centre, double metres) {
        double angle = metres / GeoPoint.EARTH_METRES + 1e-9;
        double south = Math.max(-90, centre.latitude() - Math.toDegrees(angle));
        double north = Math.min(90, centre.latitude() + Math.toDegrees(angle));
        double reach = south == -90 || north == 90
                ? 180
                : Math.toDegrees(Math.asin(Math.min(1, Math.sin(angle) / Math.cos(Math.toRadians(centre.latitude())))));
        List<Iterable<Postings>> runs = new ArrayList<>();
        for (int row = row(south); row <= row(north); row++) {
            for (int turn = -360; turn <= 360; turn += 360) {
                double west = Math.max(-180, centre.longitude() + turn - reach);
                double east = Math.min(180, centre.longitude() + turn + reach);
                if (west <= east) {
                    runs.add(between(place(row, west), place(row, east)));
                }
            }
        }
        return runs;
    }

    @Override
    public long add(Document document) {
        long grown = 0;
        for (double value : keys(document)) {
            Postings postings = byValue.computeIfAbsent(value, unused -> new Postings());
            grown += (postings.size() == 0 ? VALUE_BYTES : 0) + postings.add(document.id);
        }
        return grown;
    }

    @Override
    public long remove(Document document) {
        long shrunk = 0;
        for (double value : keys(document)) {
            Postings postings = byValue.get(value);
            shrunk += postings == null ? 0 : postings.remove(document.id);
            if (postings != null && postings.size() == 0) {
                byValue.remove(value);
                shrunk += VALUE_BYTES;
            }
        }
        return shrunk;
    }

    private double[] keys(Document document) {
        double[] numbers = document.numbers(field);
        return field.type() == FieldType.NUMERIC
                ? numbers
                : IntStream.range(0, numbers.length / 2)
                        .mapToDouble(point -> place(row(numbers[2 * point + 1]), numbers[2 * point]))
                        .toArray();
    }

    private static int row(double latitude) {
        return (int) ((latitude + 90) * ROWS_PER_DEGREE);
    }

    private static double place(int row, double longitude) {
        return (double) row * ROW_WIDTH + (longitude + 180);
    }
}
