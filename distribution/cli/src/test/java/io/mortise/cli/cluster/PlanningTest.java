package io.mortise.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.cli.connection.ServerAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class PlanningTest {
    @Test
    void threeShardsGetTheRangesThatRedisGivesThem() {
        assertThat(IntStream.range(0, 3).mapToObj(index -> Slots.describe(Slots.share(index, 3))))
                .containsExactly("[0-5460]", "[5461-10922]", "[10923-16383]");
    }

    @Test
    void sharesAddUpAndEachIsWithinOneOfItsDue() {
        Random random = new Random(1);
        for (int round = 0; round < 1000; round++) {
            double[] weights = DoubleStream.concat(DoubleStream.of(0, 1), random.doubles(random.nextInt(20)))
                    .toArray();
            int total = random.nextInt(Slots.COUNT + 1);
            int[] shares = Slots.apportion(total, weights);

            assertThat(IntStream.of(shares).sum()).isEqualTo(total);
            for (int index = 0; index < shares.length; index++) {
                assertThat(Math.abs(shares[index]
                                - total
                                        * weights[index]
                                        / DoubleStream.of(weights).sum()))
                        .isLessThan(1);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"3,2,3", "3,3,3", "2,3,3", "2,4,4", "6,1,3", "4,3,4", "3,4,6", "2,1,1"})
    void noShardHasTwoCopiesOnOneHost(int hosts, int nodesEach, int shards) {
        List<ServerAddress.Tcp> nodes = new ArrayList<>();
        for (int node = 0; node < hosts * nodesEach; node++) {
            nodes.add(new ServerAddress.Tcp("host" + node / nodesEach, node));
        }
        ReplicaPlacement layout = ReplicaPlacement.of(nodes, shards);

        Set<String> placed = new HashSet<>();
        layout.primaries().forEach(primary -> placed.add(primary + " on " + primary.host()));
        for (int replica = 0; replica < layout.replicas().size(); replica++) {
            placed.add(layout.primaryOf(replica) + " on "
                    + layout.replicas().get(replica).host());
        }
        assertThat(placed).hasSameSizeAs(nodes);
        assertThat(layout.primaries().stream().map(ServerAddress.Tcp::host).distinct())
                .hasSize(Math.min(hosts, shards));
    }
}
