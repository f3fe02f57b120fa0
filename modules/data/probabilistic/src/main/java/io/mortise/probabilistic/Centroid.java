package io.mortise.probabilistic;

import java.util.ArrayList;
import java.util.List;

/**
 * A group of a t-digest's observations.
 *
 * @param weight the number of observations. It is a double, as in an RDB file, so that saving rounds nothing.
 */
record Centroid(double mean, double weight) implements Comparable<Centroid> {

    static final int BYTES = 16;

    /** Orders by mean and then by weight, so that a sorted list does not depend on the order before. */
    @Override
    public int compareTo(Centroid other) {
        int byMean = Double.compare(mean, other.mean);
        return byMean != 0 ? byMean : Double.compare(weight, other.weight);
    }

    /** Returns the union with a centroid whose mean is not lower. */
    Centroid plus(Centroid next) {
        double sum = weight + next.weight;
        double moved = mean + (next.mean - mean) * next.weight / sum;
        if (!Double.isFinite(moved)) {
            moved = mean * (weight / sum) + next.mean * (next.weight / sum);
        }
        return new Centroid(Math.min(moved, next.mean), sum);
    }

    /**
     * Sorts the centroids, and joins neighbours while the scale function k<sub>2</sub> of Dunning and Ertl allows it. That keeps
     * centroids light near both ends, and the outermost ones as they are.
     *
     * @param total the sum of the weights, which must be more than 1
     */
    static List<Centroid> compress(List<Centroid> centroids, double total, double compression) {
        centroids.sort(null);
        double scale = compression / (2 * Math.PI * total * StrictMath.log(total));
        List<Centroid> kept = new ArrayList<>();
        Centroid open = centroids.get(0);
        double before = 0;
        for (Centroid next : centroids.subList(1, centroids.size())) {
            double joined = open.weight + next.weight;
            if (joined * scale <= Math.min(variance(before / total), variance((before + joined) / total))) {
                open = open.plus(next);
            } else {
                kept.add(open);
                before += open.weight;
                open = next;
            }
        }
        kept.add(open);
        return kept;
    }

    private static double variance(double quantile) {
        return quantile * (1 - quantile);
    }
}
