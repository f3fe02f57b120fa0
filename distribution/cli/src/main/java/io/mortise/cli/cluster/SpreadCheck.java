package io.mortise.cli.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of {@code check} that warns of a zone or host whose loss would take the cluster, or a shard, down. */
record SpreadCheck(Cluster cluster, ClusterOutput output) {

    void run() {
        output.step("Check zones and hosts...");
        Map<String, Location> locations = new HashMap<>();
        cluster.nodes().forEach(node -> locations.put(node.id(), node.location()));
        List<String> owners = cluster.entry().view().stream()
                .filter(line -> !line.slots().isEmpty())
                .map(NodeLine::id)
                .toList();
        List<String> voters = cluster.entry().voters();
        Map<String, List<String>> shards = new TreeMap<>();
        for (String owner : owners) {
            shards.put(
                    owner,
                    Stream.concat(
                                    Stream.of(owner),
                                    cluster.replicasOf(owner).stream().map(NodeClient::id))
                            .toList());
        }
        List<String> warnings = warnings(voters.isEmpty() ? owners : voters, shards, locations);
        warnings.forEach(output::warning);
        if (warnings.isEmpty()) {
            output.ok("No single zone or host has the majority of the voters.");
        }
    }

    /**
     * @param shards the ids of each shard's copies, by the id of its primary
     * @param locations of the nodes that answer
     */
    static List<String> warnings(
            List<String> voters, Map<String, List<String>> shards, Map<String, Location> locations) {
        List<String> warnings = new ArrayList<>();
        long answering = voters.stream().filter(locations::containsKey).count();
        count(voters, locations).forEach((place, there) -> {
            if (2 * (answering - there) <= voters.size()) {
                warnings.add(place + " has " + there + " of the " + voters.size()
                        + " voters. Without it the cluster has no majority, and stops.");
            }
        });
        shards.forEach((primary, copies) -> count(copies, locations).forEach((place, there) -> {
            if (copies.size() > 1 && there == copies.size()) {
                warnings.add(place + " has every copy of the shard of " + primary + ".");
            }
        }));
        return warnings;
    }

    /** How many of the nodes each zone and each host has. */
    private static Map<String, Long> count(List<String> ids, Map<String, Location> locations) {
        return ids.stream()
                .flatMap(id -> Stream.ofNullable(locations.get(id)))
                .flatMap(location ->
                        Stream.of(location.domain(), location.hostName()).distinct())
                .collect(Collectors.groupingBy(place -> place, TreeMap::new, Collectors.counting()));
    }
}
