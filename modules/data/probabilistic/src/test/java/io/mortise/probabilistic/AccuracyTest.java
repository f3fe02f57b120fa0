package io.mortise.probabilistic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.mortise.api.value.SortedMapValue;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.TestServer;
import io.mortise.testkit.server.WithServer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The estimates against the truth. Nothing here depends on chance outside the seeds. */
@WithServer
final class AccuracyTest {

    @ParameterizedTest
    @ValueSource(strings = {"0.01 10000 NONSCALING", "0.01 100", "0.001 1000 EXPANSION 1"})
    void aBloomFilterMissesNoItemAndKeepsItsErrorRate(String shape, TestServer server) {
        try (RespClient client = server.connect()) {
            client.require("BF.RESERVE", "filter", List.of(shape.split(" ")));
            client.require("BF.MADD", "filter", items("in", 10_000));

            assertThat(found(client, "BF.MEXISTS", items("in", 10_000))).isEqualTo(10_000);
            // A full filter that cannot scale is at the rate itself, so chance needs room: 3 standard deviations of 100
            // hits.
            assertThat(found(client, "BF.MEXISTS", items("out", 100_000)) / 100_000.0)
                    .isBetween(1e-5, Double.parseDouble(shape.split(" ")[0]) * 1.3);
        }
    }

    @Test
    void aCuckooFilterMissesNoItemWhileItGrowsAndShrinks(TestServer server) {
        try (RespClient client = server.connect()) {
            client.require("CF.RESERVE", "filter", 8192, "BUCKETSIZE", 3);
            client.require("CF.INSERT", "filter", "ITEMS", items("kept", 5_000), items("gone", 25_000));
            assertThat(client.require("CF.DEBUG", "filter").text()).contains("filters:3 ");

            client.pipeline(items("gone", 25_000).stream()
                    .map(item -> Request.of("CF.DEL", "filter", item))
                    .toList());

            assertThat(found(client, "CF.MEXISTS", items("kept", 5_000))).isEqualTo(5_000);
            assertThat(client.require("CF.DEBUG", "filter").text())
                    .contains("items:5000 ")
                    .doesNotContain("filters:3 ");
        }
    }

    @Test
    void topKFindsTheFrequentItemsAmongManyRareOnes(TestServer server) {
        Random random = new Random(1);
        try (RespClient client = server.connect()) {
            client.require("TOPK.RESERVE", "top", 5, 50, 4, 0.9);
            client.require(
                    "TOPK.ADD",
                    "top",
                    Stream.generate(() -> random.nextInt(5) == 0
                                    ? "often" + random.nextInt(5)
                                    : "rare" + random.nextInt(5_000))
                            .limit(30_000)
                            .toList());

            assertThat(client.require("TOPK.LIST", "top").elements())
                    .map(Reply::text)
                    .containsExactlyInAnyOrderElementsOf(items("often", 5));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 40})
    void oneDrawDecaysAsOftenAsSingleTrialsWould(int trials) {
        long successes = IntStream.range(0, 50_000)
                .filter(seed -> new Decay(0.9, seed).firstSuccess(30, trials) <= trials)
                .count();

        assertThat(successes / 50_000.0).isCloseTo(1 - Math.pow(1 - Math.pow(0.9, 30), trials), within(0.006));
    }

    @Test
    void aDigestEstimatesQuantilesAndIsMostExactAtTheEnds() {
        Random random = new Random(1);
        TDigest digest = new TDigest(SortedMapValue.inMemory(), 100);
        random.doubles(100_000).forEach(value -> digest.add(value, 1));
        Distribution distribution = digest.distribution();

        for (double fraction : new double[] {0.0001, 0.01, 0.25, 0.5, 0.9, 0.9999}) {
            double tolerance = Math.sqrt(fraction * (1 - fraction)) / 50;
            assertThat(distribution.quantile(fraction)).isCloseTo(fraction, within(tolerance));
            assertThat(distribution.fractionBelow(fraction)).isCloseTo(fraction, within(tolerance));
        }
    }

    private static List<String> items(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(number -> prefix + number).toList();
    }

    private static long found(RespClient client, String command, List<String> items) {
        return client.require(command, "filter", items).elements().stream()
                .mapToLong(Reply::integer)
                .sum();
    }
}
