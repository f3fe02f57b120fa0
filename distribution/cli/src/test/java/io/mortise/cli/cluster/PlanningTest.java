package io.mortise.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.cli.connection.ServerAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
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
        ReplicaPlacement layout = ReplicaPlacement.of(locate(nodes, node -> ""), shards);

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

    /** The nodes are named zone by zone. */
    @ParameterizedTest
    @CsvSource({"3,3,3,9", "3,2,3,6", "3,3,3,1", "2,3,3,6", "3,4,4,12"})
    void noShardHasTwoCopiesInOneZone(int zones, int nodesEach, int shards, int hosts) {
        List<ServerAddress.Tcp> nodes = IntStream.range(0, zones * nodesEach)
                .mapToObj(node -> new ServerAddress.Tcp("host" + node % hosts, node))
                .toList();
        Function<ServerAddress.Tcp, String> zone = node -> "zone" + node.port() / nodesEach;

        ReplicaPlacement layout = ReplicaPlacement.of(locate(nodes, zone), shards);

        Set<String> placed = new HashSet<>();
        layout.primaries().forEach(primary -> placed.add(primary + " in " + zone.apply(primary)));
        for (int replica = 0; replica < layout.replicas().size(); replica++) {
            placed.add(layout.primaryOf(replica) + " in "
                    + zone.apply(layout.replicas().get(replica)));
        }
        assertThat(placed).hasSameSizeAs(nodes);
        assertThat(layout.primaries().stream().map(zone).distinct()).hasSize(Math.min(zones, shards));
    }

    @Test
    void checkNamesEachZoneOrHostThatHasTooMuch() {
        Map<String, Location> locations = Map.of(
                "a",
                new Location("east", "one"),
                "b",
                new Location("east", "two"),
                "c",
                new Location("west", "three"),
                "d",
                new Location("north", "four"));

        assertThat(SpreadCheck.warnings(List.of("a", "c", "d"), Map.of("a", List.of("a", "c")), locations))
                .isEmpty();
        assertThat(SpreadCheck.warnings(List.of("a", "b", "c"), Map.of("a", List.of("a", "b")), locations))
                .containsExactly(
                        "Zone east has 2 of the 3 voters. Without it the cluster has no majority, and stops.",
                        "Zone east has every copy of the shard of a.");
    }

    private static Map<ServerAddress.Tcp, Location> locate(
            List<ServerAddress.Tcp> nodes, Function<ServerAddress.Tcp, String> zone) {
        Map<ServerAddress.Tcp, Location> locations = new LinkedHashMap<>();
        nodes.forEach(node -> locations.put(node, new Location(zone.apply(node), node.host())));
        return locations;
    }
}
