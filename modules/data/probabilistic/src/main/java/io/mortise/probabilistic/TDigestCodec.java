package io.mortise.probabilistic;

import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.SortedMapValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/**
 * RedisBloom's RDB format of a {@link TDigest}.
 *
 * <pre>
 * | compression | min | max | capacity | merged | unmerged | compressions | merged weight | unmerged weight | means | weights |
 * </pre>
 *
 * The format holds only merged centroids, so RedisBloom compresses a digest as it saves it. A replica would then differ from its
 * primary. This codec writes all centroids in order, as merged ones, which is a valid digest for RedisBloom too. It marks such a
 * digest by an unmerged weight of one half, which RedisBloom rounds down to 0.
 */
final class TDigestCodec implements RdbCodec {

    static final DataType TYPE = new DataType("TDIS-TYPE", 1).withCodec(new TDigestCodec());

    private static final double UNCOMPRESSED = 0.5;

    @Override
    public int encodingVersion() {
        return 0;
    }

    @Override
    public void write(SortedMapValue value, Output output) {
        TDigest digest = new TDigest(value);
        List<Centroid> centroids = digest.centroids();
        if (digest.needsCompression()) {
            centroids.sort(null);
        }
        DoubleStream.of(digest.compression(), digest.min(), digest.max()).forEach(output::float64);
        LongStream.of(digest.capacity(), centroids.size(), 0, digest.compressions())
                .forEach(output::integer);
        output.float64(digest.weight());
        output.float64(digest.needsCompression() ? UNCOMPRESSED : 0);
        centroids.forEach(centroid -> output.float64(centroid.mean()));
        centroids.forEach(centroid -> output.float64(centroid.weight()));
    }

    @Override
    public void read(Input input, SortedMapValue value) {
        double compression = input.float64();
        double capacity = TDigest.capacityFor(compression);
        Damage.unless(compression >= 1 && capacity * Centroid.BYTES < Integer.MAX_VALUE, "compression");
        double min = input.float64();
        double max = input.float64();
        Damage.unless((double) input.integer() == capacity, "capacity");
        int merged = Damage.unlessWithin(input.integer(), 0, (int) capacity, "number of centroids");
        int unmerged = Damage.unlessWithin(input.integer(), 0, 1, "number of centroids");
        long compressions = input.integer();
        input.float64(); // The merged weight follows from the centroids.
        boolean uncompressed = input.float64() == UNCOMPRESSED;
        List<Centroid> centroids = readCentroids(input, merged);
        if (centroids.isEmpty() && unmerged == 1) {
            centroids.add(new Centroid(min, 1)); // RedisBloom neither merges nor saves a digest's only observation.
        }
        Damage.unless(Double.isFinite(min) && Double.isFinite(max) && (centroids.isEmpty() || min <= max), "range");
        TDigest digest = new TDigest(value, compression);
        digest.restore(centroids, min, max, compressions, uncompressed);
        Damage.unless(digest.weight() <= TDigest.MAX_WEIGHT, "weight");
        digest.save();
    }

    /** Leaves out centroids without weight, which RedisBloom has after it has lost an only observation. */
    private static List<Centroid> readCentroids(Input input, int count) {
        List<Centroid> centroids = new ArrayList<>();
        for (double mean :
                DoubleStream.generate(input::float64).limit(count).boxed().toList()) {
            double weight = input.float64();
            Damage.unless(Double.isFinite(mean) && weight >= 0 && weight == Math.rint(weight), "centroid");
            if (weight > 0) {
                centroids.add(new Centroid(mean, weight));
            }
        }
        centroids.sort(Comparator.comparingDouble(Centroid::mean));
        return centroids;
    }
}
