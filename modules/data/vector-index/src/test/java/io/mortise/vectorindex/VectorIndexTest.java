package io.mortise.vectorindex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedMapValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

final class VectorIndexTest {

    private static final int M = 6;
    private static final int BREADTH = 40;

    private final Random random = new Random(1);
    private final SortedMapValue map = SortedMapValue.inMemory();
    private final List<Bytes> vectors = new ArrayList<>();
    private VectorSpace space;
    private GraphStore store;
    private VectorIndex index;

    @ParameterizedTest
    @CsvSource({"COSINE, FLOAT32", "L2, FLOAT32", "INNER_PRODUCT, FLOAT32", "COSINE, INT8"})
    void distancesEqualTheTextbookOnesInEveryLength(Metric metric, Quantization quantization) {
        for (int dimensions = 1; dimensions < 300; dimensions += 1 + dimensions / 10) {
            space = new VectorSpace(dimensions, metric, quantization);
            float[] one = floats();
            float[] other = floats();
            double expected = switch (metric) {
                case COSINE -> 1 - dot(one, other) / Math.sqrt(dot(one, one) * dot(other, other));
                case L2 -> dot(one, one) + dot(other, other) - 2 * dot(one, other);
                case INNER_PRODUCT -> 1 - dot(one, other);
            };
            assertThat((double) space.distanceFrom(space.encode(one)).to(space.encode(other)))
                    .isCloseTo(expected, within(quantization == Quantization.INT8 ? 0.01 : 0.001));
        }
    }

    @Test
    void theProductOfBytesIsExactAtTheirLimits() {
        for (int trial = 0; trial < 500; trial++) {
            space = new VectorSpace(1 + random.nextInt(200), Metric.COSINE, Quantization.INT8);
            byte[][] pair = new byte[2][space.dimensions()];
            int product = 0;
            for (int at = 0; at < space.dimensions(); at++) {
                for (byte[] vector : pair) {
                    vector[at] =
                            (byte) (random.nextBoolean() ? 127 - 254 * random.nextInt(2) : random.nextInt(255) - 127);
                }
                product += pair[0][at] * pair[1][at];
            }
            float range = 127f / 2048;
            assertThat(space.distanceFrom(space.assemble(Bytes.wrap(pair[0]), -7, range))
                            .to(space.assemble(Bytes.wrap(pair[1]), -7, range)))
                    .isEqualTo(1 - product / 2048f / 2048);
        }
    }

    @ParameterizedTest
    @EnumSource(Metric.class)
    void searchesFindNearlyAllThatAScanFinds(Metric metric) {
        open(metric, Quantization.FLOAT32);
        add(1000);
        assertThat(recall(node -> true)).isGreaterThan(0.93);
        assertThat(recall(node -> node % 7 == 0)).isGreaterThan(0.93);

        Bytes query = vector();
        List<Match> nearest = index.exactlyNearest(query, 30, node -> node % 2 == 0);
        assertThat(index.within(query, nearest.get(29).distance(), 10, node -> node % 2 == 0))
                .isEqualTo(nearest);
    }

    @ParameterizedTest
    @EnumSource(names = {"INT8", "BINARY"})
    void theGraphStaysSoundAndUsefulThroughReplacementsAndRemovals(Quantization quantization) {
        open(Metric.COSINE, quantization);
        add(1200);
        for (int step = 0; step < 1400; step++) {
            int node = step % 50 == 0 ? store.entry() : random.nextInt(vectors.size());
            if (random.nextBoolean()) {
                vectors.set(node, vector());
                index.replace(node, vectors.get(node), BREADTH);
            } else {
                remove(node);
            }
        }
        checkInvariants();
        assertThat(recall(node -> true)).isGreaterThan(0.93);

        while (!vectors.isEmpty()) {
            remove(random.nextInt(vectors.size()));
        }
        assertThat(map.size()).as("only the header is left").isEqualTo(1);
    }

    @Test
    void manyEqualVectorsDoNotHideTheOthers() {
        open(Metric.COSINE, Quantization.INT8);
        Bytes same = vector();
        for (int round = 0; round < 5; round++) {
            for (int copy = 0; copy < 200; copy++) {
                vectors.add(same);
                index.add(same, BREADTH, vectors.size());
            }
            add(100);
        }
        checkInvariants();
        assertThat(recall(node -> true)).isGreaterThan(0.85);
        assertThat(index.nearest(same, 100, 100, node -> true, Long.MAX_VALUE))
                .hasSize(100)
                .allMatch(match -> match.distance() < 0.01);
    }

    @Test
    void aFilterThatNothingPassesEndsAfterItsExpansions() {
        open(Metric.L2, Quantization.FLOAT32);
        add(1000);
        List<Integer> tested = new ArrayList<>();
        assertThat(index.nearest(vector(), 5, BREADTH, node -> !tested.add(node), 5))
                .isEmpty();
        assertThat(tested).hasSizeBetween(5, 150);
    }

    private void open(Metric metric, Quantization quantization) {
        space = new VectorSpace(quantization == Quantization.BINARY ? 24 : 8, metric, quantization);
        store = new MapGraphStore(map, space);
        index = new VectorIndex(space, store, M);
    }

    private void add(int count) {
        for (int added = 0; added < count; added++) {
            vectors.add(vector());
            assertThat(index.add(vectors.get(vectors.size() - 1), BREADTH, vectors.size()))
                    .isEqualTo(vectors.size() - 1);
        }
    }

    private void remove(int node) {
        index.remove(node);
        vectors.set(node, vectors.get(vectors.size() - 1));
        vectors.remove(vectors.size() - 1);
    }

    /** The share of results that are as near as the true tenth. */
    private double recall(IntPredicate filter) {
        assertThat(store.size()).as("too many for a scan").isGreaterThan(10 * BREADTH);
        long found = 0;
        for (int query = 0; query < 50; query++) {
            Bytes vector = vector();
            float tenth = index.exactlyNearest(vector, 10, filter).get(9).distance();
            found += index.nearest(vector, 10, BREADTH, filter, Long.MAX_VALUE).stream()
                    .filter(match -> match.distance() <= tenth && filter.test(match.node()))
                    .count();
        }
        return found / 500.0;
    }

    private void checkInvariants() {
        GraphStore reopened = new MapGraphStore(map, space);
        assertThat(reopened.size()).isEqualTo(vectors.size());
        for (int node = 0; node < vectors.size(); node++) {
            assertThat(reopened.vector(node)).isEqualTo(vectors.get(node));
            int[][] links = reopened.links(node);
            assertThat(links.length).isLessThanOrEqualTo(reopened.links(reopened.entry()).length);
            assertThat(links[0]).isNotEmpty();
            for (int level = 0; level < links.length; level++) {
                assertThat(links[level])
                        .doesNotHaveDuplicates()
                        .doesNotContain(node)
                        .hasSizeLessThanOrEqualTo(level == 0 ? 2 * M : M);
                for (int linked : links[level]) {
                    assertThat(Arrays.stream(reopened.links(linked, level))
                                    .boxed()
                                    .toList())
                            .contains(node);
                }
            }
        }
    }

    private Bytes vector() {
        return space.encode(floats());
    }

    private float[] floats() {
        float[] vector = new float[space.dimensions()];
        for (int at = 0; at < vector.length; at++) {
            vector[at] = (float) random.nextGaussian();
        }
        return vector;
    }

    private static double dot(float[] one, float[] other) {
        return IntStream.range(0, one.length)
                .mapToDouble(at -> one[at] * other[at])
                .sum();
    }
}
