package io.mortise.cli.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.mortise.cli.connection.ServerAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The roles in a new cluster. Primaries are spread over the zones and then over the hosts, and so are the copies of each
 * shard, as far as swapping pairs of replicas achieves that.
 *
 * @param replicas assigned to the primaries in turn
 */
record ReplicaPlacement(
        List<ServerAddress.Tcp> primaries,
        List<ServerAddress.Tcp> replicas,
        Map<ServerAddress.Tcp, Location> locations) {

    /** @param locations of the nodes, in the order in which they were named */
    static ReplicaPlacement of(Map<ServerAddress.Tcp, Location> locations, int shards) {
        List<ServerAddress.Tcp> byHost = interleave(List.copyOf(locations.keySet()), ServerAddress.Tcp::host);
        List<ServerAddress.Tcp> mixed =
                interleave(byHost, node -> requireNonNull(locations.get(node)).domain());
        ReplicaPlacement layout =
                new ReplicaPlacement(mixed.subList(0, shards), mixed.subList(shards, mixed.size()), locations);
        boolean improved = true;
        while (improved) {
            improved = layout.swapReplicas();
        }
        return layout;
    }

    /** Takes one node from each place in turn. */
    private static List<ServerAddress.Tcp> interleave(
            List<ServerAddress.Tcp> nodes, Function<ServerAddress.Tcp, String> place) {
        Collection<List<ServerAddress.Tcp>> places = nodes.stream()
                .collect(groupingBy(place, LinkedHashMap::new, toList()))
                .values();
        List<ServerAddress.Tcp> mixed = new ArrayList<>();
        for (int round = 0; mixed.size() < nodes.size(); round++) {
            for (List<ServerAddress.Tcp> together : places) {
                together.stream().skip(round).findFirst().ifPresent(mixed::add);
            }
        }
        return mixed;
    }

    ServerAddress.Tcp primaryOf(int replica) {
        return primaries.get(replica % primaries.size());
    }

    boolean hasReplicaOnItsPrimarysHost() {
        for (int replica = 0; replica < replicas.size(); replica++) {
            if (replicas.get(replica).host().equals(primaryOf(replica).host())) {
                return true;
            }
        }
        return false;
    }

    /** Makes every swap that lowers the risk, and returns whether it made any. */
    private boolean swapReplicas() {
        boolean improved = false;
        for (int first = 0; first < replicas.size(); first++) {
            for (int second = 0; second < first; second++) {
                int before = risk(first) + risk(second);
                Collections.swap(replicas, first, second);
                if (risk(first) + risk(second) < before) {
                    improved = true;
                } else {
                    Collections.swap(replicas, first, second);
                }
            }
        }
        return improved;
    }

    /** Being close to the primary is worse than being as close to any number of other replicas. */
    private int risk(int replica) {
        int risk = closeness(replicas.get(replica), primaryOf(replica)) * 2 * replicas.size();
        for (int fellow = replica % primaries.size(); fellow < replicas.size(); fellow += primaries.size()) {
            if (fellow != replica) {
                risk += closeness(replicas.get(replica), replicas.get(fellow));
            }
        }
        return risk;
    }

    /** A shared zone counts for more than a shared host, which only a test puts into two zones. */
    private int closeness(ServerAddress.Tcp one, ServerAddress.Tcp other) {
        boolean sharesDomain = requireNonNull(locations.get(one))
                .domain()
                .equals(requireNonNull(locations.get(other)).domain());
        return (sharesDomain ? 2 : 0) + (one.host().equals(other.host()) ? 1 : 0);
    }
}
