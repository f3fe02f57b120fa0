package io.mortise.api.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class SampleTest {
    private static final List<Bytes> ELEMENTS =
            LongStream.range(0, 30).mapToObj(Bytes::of).toList();
    private static final Sample.Population POPULATION = new Sample.Population(
            ELEMENTS.size(), random -> ELEMENTS.get(random.nextInt(ELEMENTS.size())), ELEMENTS::forEach);

    private final RandomGenerator random = new SplittableRandom(1);

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 9, 10, 29, 30, 31, Long.MAX_VALUE})
    void aPositiveCountGivesDistinctElements(long count) {
        assertThat(draw(count)).doesNotHaveDuplicates().hasSize((int) Math.min(count, ELEMENTS.size()));
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, -9, -10, -1000})
    void aNegativeCountGivesExactlyThatMany(int count) {
        assertThat(draw(count)).hasSize(-count).isSubsetOf(ELEMENTS);
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 15, -5, -15})
    void everyElementIsAboutAsLikely(int count) {
        Map<Bytes, Integer> hits = new HashMap<>();
        for (int round = 0; round < 30_000 / Math.abs(count); round++) {
            draw(count).forEach(element -> hits.merge(element, 1, Integer::sum));
        }
        assertThat(hits.values()).hasSameSizeAs(ELEMENTS).allMatch(times -> times > 850 && times < 1150);
    }

    @Test
    void anEmptyCollectionGivesNothingEvenWithRepeats() {
        assertThat(sample(-5).sizeIn(new Sample.Population(0, POPULATION.any(), visitor -> {})))
                .isZero();
    }

    private List<Bytes> draw(long count) {
        List<Bytes> drawn = new ArrayList<>();
        sample(count).draw(POPULATION, random, drawn::add);
        return drawn;
    }

    private static Sample sample(long count) {
        return Sample.parse(Arguments.of(List.of(Bytes.of(count))), 0);
    }
}
