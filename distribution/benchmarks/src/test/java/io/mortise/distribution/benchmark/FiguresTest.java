package io.mortise.distribution.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

final class FiguresTest {
    @Test
    void theRateAndP99ComeFromTheLastLineOfRedisBenchmark() {
        String output = """
                "test","rps","avg_latency_ms","min_latency_ms","p50_latency_ms","p95_latency_ms","p99_latency_ms","max_latency_ms"
                "GET k","125000.50","0.3","0.1","0.2","0.5","0.9","2.1"
                """;

        assertThat(RedisBenchmark.parse(output)).isEqualTo(new RedisBenchmark.Result(125_000.5, 0.9));
    }

    @Test
    void eachFigureHasItsOwnMedian() {
        List<Sample> samples = List.of(new Sample(1, 30, 200), new Sample(9, 10, 100), new Sample(2, 20, 900));

        assertThat(Sample.median(samples)).isEqualTo(new Sample(2, 20, 200));
        assertThat(Sample.median(samples.subList(0, 2))).isEqualTo(new Sample(5, 20, 150));
    }
}
