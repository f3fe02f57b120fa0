package io.mortise.distribution.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

final class FiguresTest {

    @Test
    void eachFigureHasItsOwnMedian() {
        List<Sample> samples = List.of(new Sample(1, 30, 200), new Sample(9, 10, 100), new Sample(2, 20, 900));

        assertThat(Sample.median(samples)).isEqualTo(new Sample(2, 20, 200));
        assertThat(Sample.median(samples.subList(0, 2))).isEqualTo(new Sample(5, 20, 150));
    }
}
