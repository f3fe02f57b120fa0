package io.mortise.hyperloglog;

/**
 * Unpacked registers, and the count that they stand for. The low bits of an element's hash choose a register, which
 * keeps the highest rank seen: the place of the first 1 among the other bits.
 */
final class Registers {
    private static final int INDEX_BITS = 14;
    private static final int RANK_BITS = Long.SIZE - INDEX_BITS;

    /** 1 / (2 ln 2). */
    private static final double ALPHA = 0.7213475204444817;

    static final int COUNT = 1 << INDEX_BITS;

    private final byte[] ranks = new byte[COUNT];

    static int index(long hash) {
        return (int) hash & (COUNT - 1);
    }

    static int rank(long hash) {
        return Math.min(Long.numberOfTrailingZeros(hash >>> INDEX_BITS), RANK_BITS) + 1;
    }

    int get(int index) {
        return ranks[index];
    }

    void raise(int index, int rank) {
        ranks[index] = (byte) Math.max(ranks[index], rank);
    }

    /**
     * The improved estimator of Otmar Ertl, "New cardinality estimation algorithms for HyperLogLog sketches" (2017).
     * It is never negative.
     */
    long estimate() {
        int[] histogram = new int[Long.SIZE];
        for (byte rank : ranks) {
            histogram[rank]++;
        }
        double size = COUNT;
        double sum = size * tau((size - histogram[RANK_BITS + 1]) / size);
        for (int rank = RANK_BITS; rank > 0; rank--) {
            sum = (sum + histogram[rank]) / 2;
        }
        sum += size * sigma(histogram[0] / size);
        return Math.round(ALPHA * size * size / sum);
    }

    /** Corrects for the share of registers that are still zero: x + the sum of x^(2^k) * 2^(k-1). */
    private static double sigma(double share) {
        if (share == 1) {
            return Double.POSITIVE_INFINITY;
        }
        double sum = share;
        double power = share;
        for (double weight = 1, before = -1; sum != before; weight *= 2) {
            before = sum;
            power *= power;
            sum += power * weight;
        }
        return sum;
    }

    /** Corrects for full registers, given the share of the others: (1 - x - the sum of (1 - x^(2^-k))^2 * 2^-k) / 3. */
    private static double tau(double share) {
        if (share == 0) {
            return 0;
        }
        double sum = 1 - share;
        double root = share;
        for (double weight = 0.5, before = -1; sum != before; weight /= 2) {
            before = sum;
            root = Math.sqrt(root);
            sum -= (1 - root) * (1 - root) * weight;
        }
        return sum / 3;
    }
}
