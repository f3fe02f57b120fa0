package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedMapValue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A merging t-digest, after Dunning and Ertl. New observations are appended as unmerged centroids, and all centroids are
 * compressed together when they fill the capacity.
 *
 * <pre>
 * header   | compression: 8 | min: 8 | max: 8 | merged weight: 8 | unmerged weight: 8 | compressions: 8 |
 *          | merged: 4 | unmerged: 4 | whether a read must compress: 1 |
 * array 0  | mean: 8 | weight: 8 | ...      the merged centroids, the unmerged ones, and spare room
 * </pre>
 *
 * Two rules keep a replica equal to its primary. A read compresses only a copy. And what a digest does next depends only on the
 * set of its centroids, and not on their order or on which of them are merged, because an RDB file cannot tell that.
 *
 * <p>Call {@link #save} after changes.
 */
final class TDigest {

    /** The number of observations must stay below this, to fit an integer reply. */
    static final double MAX_WEIGHT = 0x1p63;

    private static final Bytes CENTROIDS = Fields.array(0);
    private static final int HEADER_BYTES = 57;

    /** The unmerged centroids are sorted this many times while they fill the capacity, so that a read has few to sort. */
    private static final int SORTS_PER_FILL = 12;

    private final SortedMapValue map;
    private final double compression;
    private double min = Double.MAX_VALUE;
    private double max = -Double.MAX_VALUE;
    private double mergedWeight;
    private double unmergedWeight;
    private long compressions;
    private int merged;
    private int unmerged;
    private boolean needsCompression;

    /** Starts an empty digest, which replaces what the map holds. */
    TDigest(SortedMapValue map, double compression) {
        this.map = map;
        this.compression = compression;
        map.put(CENTROIDS, Bytes.EMPTY);
    }

    /** Opens an existing digest. */
    TDigest(SortedMapValue map) {
        ByteBuffer header = LittleEndian.view(Fields.header(map));
        this.map = map;
        compression = header.getDouble();
        min = header.getDouble();
        max = header.getDouble();
        mergedWeight = header.getDouble();
        unmergedWeight = header.getDouble();
        compressions = header.getLong();
        merged = header.getInt();
        unmerged = header.getInt();
        needsCompression = header.get() != 0;
    }

    /** The most centroids that a digest with that compression holds. */
    static double capacityFor(double compression) {
        return 6 * Math.floor(compression) + 10;
    }

    void save() {
        ByteBuffer header = LittleEndian.allocate(HEADER_BYTES)
                .putDouble(compression)
                .putDouble(min)
                .putDouble(max);
        header.putDouble(mergedWeight)
                .putDouble(unmergedWeight)
                .putLong(compressions)
                .putInt(merged)
                .putInt(unmerged);
        map.write(Fields.HEADER, 0, LittleEndian.bytes(header.put((byte) (needsCompression ? 1 : 0))));
    }

    /** Fills an empty digest with what an RDB file holds. */
    void restore(List<Centroid> centroids, double lowest, double highest, long compressionCount, boolean uncompressed) {
        setMerged(centroids, centroids.stream().mapToDouble(Centroid::weight).sum());
        min = lowest;
        max = highest;
        compressions = compressionCount;
        needsCompression = uncompressed;
    }

    /** Makes room for that many more centroids, so that adding them cannot fail half way. The array at least doubles. */
    void reserve(long count) {
        long limit = (long) capacity() * Centroid.BYTES;
        long needed = Math.min(limit, (merged + unmerged + count) * Centroid.BYTES);
        int length = map.length(CENTROIDS);
        if (needed > length) {
            Fields.allocate(map, 0, Math.max(needed, Math.min(limit, 2L * length)));
        }
    }

    void add(double mean, double weight) {
        if (merged + unmerged >= capacity() - 1) {
            compressNow();
        }
        map.write(
                CENTROIDS,
                (merged + unmerged) * Centroid.BYTES,
                LittleEndian.bytes(
                        LittleEndian.allocate(Centroid.BYTES).putDouble(mean).putDouble(weight)));
        unmerged++;
        unmergedWeight += weight;
        needsCompression = true;
        min = mean < min ? mean : min;
        max = mean > max ? mean : max;
    }

    /** Sorts the stored centroids if many have come since the last time. {@code added} have come with this command. */
    void presort(int added) {
        int step = Math.max(32, capacity() / SORTS_PER_FILL);
        if (unmerged >= step && unmerged % step < added) {
            List<Centroid> centroids = centroids();
            centroids.sort(null);
            write(centroids);
        }
    }

    /** Adds the compressed centroids of another digest. */
    void addAll(TDigest other) {
        if (needsCompression && weight() > 1) {
            compressNow();
        }
        other.compressed().forEach(centroid -> add(centroid.mean(), centroid.weight()));
    }

    /** Replaces the content of another map by this digest. */
    void copyTo(SortedMapValue target) {
        save();
        map.visit(0, false, (field, value) -> {
            target.put(field, value);
            return true;
        });
    }

    Distribution distribution() {
        return new Distribution(compressed(), min, max);
    }

    /** A new list of all centroids, in their stored order. */
    List<Centroid> centroids() {
        int count = merged + unmerged;
        Bytes stored = map.read(CENTROIDS, 0, count * Centroid.BYTES);
        List<Centroid> centroids = new ArrayList<>(count);
        for (int offset = 0; offset < stored.length(); offset += Centroid.BYTES) {
            centroids.add(new Centroid(
                    LittleEndian.float64(stored, offset), LittleEndian.float64(stored, offset + Double.BYTES)));
        }
        return centroids;
    }

    double compression() {
        return compression;
    }

    int capacity() {
        return (int) capacityFor(compression);
    }

    double min() {
        return min;
    }

    double max() {
        return max;
    }

    /** The number of observations. */
    double weight() {
        return mergedWeight + unmergedWeight;
    }

    double mergedWeight() {
        return mergedWeight;
    }

    double unmergedWeight() {
        return unmergedWeight;
    }

    int merged() {
        return merged;
    }

    int unmerged() {
        return unmerged;
    }

    long compressions() {
        return compressions;
    }

    boolean needsCompression() {
        return needsCompression;
    }

    private List<Centroid> compressed() {
        return needsCompression && weight() > 1 ? Centroid.compress(centroids(), weight(), compression) : centroids();
    }

    private void compressNow() {
        setMerged(Centroid.compress(centroids(), weight(), compression), weight());
        compressions++;
        needsCompression = false;
    }

    private void setMerged(List<Centroid> centroids, double total) {
        write(centroids);
        merged = centroids.size();
        mergedWeight = total;
        unmerged = 0;
        unmergedWeight = 0;
    }

    private void write(List<Centroid> centroids) {
        ByteBuffer bytes = LittleEndian.allocate(centroids.size() * Centroid.BYTES);
        centroids.forEach(centroid -> bytes.putDouble(centroid.mean()).putDouble(centroid.weight()));
        map.write(CENTROIDS, 0, LittleEndian.bytes(bytes));
    }
}
