package io.mortise.distribution.benchmark;

import io.mortise.client.ByteString;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Made-up vectors with the structure of text embeddings. Uniformly random vectors would all be equally far apart. These lie
 * in overlapping clusters in a space of few dimensions, which is spread over all dimensions, with noise added.
 */
final class Embeddings {

    static final int DIMENSIONS = 384;

    private static final int INNER_DIMENSIONS = 48;
    private static final int CLUSTERS = 200;
    private static final double CLUSTER_SPREAD = 0.6;
    private static final double NOISE = 2;

    private final double[][] centres = gaussian(1, CLUSTERS);
    private final double[][] axes = gaussian(2, DIMENSIONS);

    /** The vector with that number, as little-endian floats. It is the same in every run. */
    ByteString vector(int number) {
        RandomGenerator random = new SplittableRandom(number).split();
        double[] inner = centres[random.nextInt(CLUSTERS)].clone();
        for (int index = 0; index < inner.length; index++) {
            inner[index] = inner[index] * CLUSTER_SPREAD + random.nextGaussian();
        }
        ByteBuffer floats = ByteBuffer.allocate(DIMENSIONS * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (double[] axis : axes) {
            double component = random.nextGaussian() * NOISE;
            for (int index = 0; index < inner.length; index++) {
                component += axis[index] * inner[index];
            }
            floats.putFloat((float) component);
        }
        return ByteString.of(floats.array());
    }

    private static double[][] gaussian(long seed, int rows) {
        RandomGenerator random = new SplittableRandom(seed);
        double[][] matrix = new double[rows][INNER_DIMENSIONS];
        for (double[] row : matrix) {
            for (int column = 0; column < row.length; column++) {
                row[column] = random.nextGaussian();
            }
        }
        return matrix;
    }
}
