package io.mortise.probabilistic;

import java.util.List;
import java.util.function.IntPredicate;

/**
 * The estimates that a compressed t-digest gives. Without observations, each estimate is NaN.
 *
 * <p>Picture the observations in order, each one unit of rank wide. A centroid's mean is taken to be the value at the middle of
 * its ranks, and values between two middles lie on a straight line. But an observation that is known exactly keeps its whole
 * unit: the minimum, the maximum, and a centroid of weight 1.
 */
final class Distribution {

    private final List<Centroid> centroids;
    private final double min;
    private final double max;
    private final int last;

    /** For each centroid, the weight of those before it. One more element holds the total. */
    private final double[] before;

    private final double total;

    Distribution(List<Centroid> centroids, double min, double max) {
        this.centroids = centroids;
        this.min = min;
        this.max = max;
        last = centroids.size() - 1;
        before = new double[centroids.size() + 1];
        for (int index = 0; index <= last; index++) {
            before[index + 1] = before[index] + weight(index);
        }
        total = before[last + 1];
    }

    /** The value below which that fraction of the observations lies. */
    double quantile(double fraction) {
        if (last <= 0) {
            return last < 0 ? Double.NaN : mean(0);
        }
        double rank = fraction * total;
        if (rank < 1 || rank >= total - 1) {
            return rank < 1 ? min : max;
        }
        if (rank < middle(0)) {
            return min + (rank - 1) / tailWidth(0) * (mean(0) - min);
        }
        if (rank >= middle(last)) {
            return max - (total - rank - 1) / tailWidth(last) * (max - mean(last));
        }
        int right = firstWhere(index -> middle(index) > rank);
        int left = right - 1;
        double fromLeft = rank - middle(left) - exactHalf(left);
        double toRight = middle(right) - rank - exactHalf(right);
        if (fromLeft < 0 || toRight <= 0) {
            return mean(fromLeft < 0 ? left : right);
        }
        double value = (mean(left) * toRight + mean(right) * fromLeft) / (toRight + fromLeft);
        return Double.isNaN(value) ? mean(left) : Math.max(mean(left), Math.min(value, mean(right)));
    }

    /** The fraction of the observations below the value, plus half the fraction of those equal to it. */
    double fractionBelow(double value) {
        if (last < 0) {
            return Double.NaN;
        }
        if (value < min || value > max || last == 0) {
            return value < min ? 0 : value > max ? 1 : 0.5;
        }
        if (value < mean(0)) {
            return tailWeight(0, value - min, mean(0) - min) / total;
        }
        if (value > mean(last)) {
            return 1 - tailWeight(last, max - value, max - mean(last)) / total;
        }
        int right = firstWhere(index -> mean(index) >= value);
        if (mean(right) == value) {
            return right == last
                    ? 1 - 0.5 / total
                    : (before[right] + before[firstWhere(index -> mean(index) > value)]) / 2 / total;
        }
        int left = right - 1;
        double start = middle(left) + exactHalf(left);
        double span = middle(right) - exactHalf(right) - start;
        return (span == 0 ? start : start + span * (value - mean(left)) / (mean(right) - mean(left))) / total;
    }

    /** The mean of the observations between two quantiles. */
    double trimmedMean(double lowFraction, double highFraction) {
        if (last == 0) {
            return mean(0);
        }
        double low = Math.floor(total * lowFraction);
        double high = Math.ceil(total * highFraction);
        double sum = 0;
        double count = 0;
        for (int index = 0; index <= last && before[index] < high; index++) {
            double aboveLow = Math.max(0, before[index + 1] - Math.max(low, before[index]));
            double share = Math.min(aboveLow, high - before[index]);
            sum += mean(index) * share;
            count += share;
        }
        return sum / count;
    }

    /** The weight between an extreme and a value that is {@code distance} of {@code width} towards the outermost centroid. */
    private double tailWeight(int outermost, double distance, double width) {
        return distance == 0 ? 0.5 : 1 + distance / width * tailWidth(outermost);
    }

    /** The ranks between the unit of the minimum or maximum and the middle of the outermost centroid. */
    private double tailWidth(int outermost) {
        return weight(outermost) / 2 - 1;
    }

    /** How far the centroid's value is known to hold on each side of its middle. */
    private double exactHalf(int index) {
        return weight(index) == 1 ? 0.5 : 0;
    }

    private double middle(int index) {
        return before[index] + weight(index) / 2;
    }

    private double mean(int index) {
        return centroids.get(index).mean();
    }

    private double weight(int index) {
        return centroids.get(index).weight();
    }

    /** A binary search. Returns the number of centroids if none passes the test. */
    private int firstWhere(IntPredicate test) {
        int low = 0;
        int high = last + 1;
        while (low < high) {
            int index = (low + high) >>> 1;
            if (test.test(index)) {
                high = index;
            } else {
                low = index + 1;
            }
        }
        return low;
    }
}
