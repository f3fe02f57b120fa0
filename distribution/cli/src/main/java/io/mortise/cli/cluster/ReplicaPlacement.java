package io.mortise.cli.cluster;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.mortise.cli.connection.ServerAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * The roles in a new cluster. Primaries are spread over the hosts, and so are the copies of each shard, as far as
 * swapping pairs of replicas achieves that.
 *
 * @param replicas assigned to the primaries in turn
 */
record ReplicaPlacement(List<ServerAddress.Tcp> primaries, List<ServerAddress.Tcp> replicas) {
    static ReplicaPlacement of(List<ServerAddress.Tcp> nodes, int shards) {
        Collection<List<ServerAddress.Tcp>> hosts = nodes.stream()
                .collect(groupingBy(ServerAddress.Tcp::host, LinkedHashMap::new, toList()))
                .values();
        List<ServerAddress.Tcp> mixed = new ArrayList<>();
        for (int round = 0; mixed.size() < nodes.size(); round++) {
            for (List<ServerAddress.Tcp> host : hosts) {
                host.stream().skip(round).findFirst().ifPresent(mixed::add);
            }
        }
        ReplicaPlacement layout = new ReplicaPlacement(mixed.subList(0, shards), mixed.subList(shards, mixed.size()));
        boolean improved = true;
        while (improved) {
            improved = layout.swapReplicas();
        }
        return layout;
    }

    ServerAddress.Tcp primaryOf(int replica) {
        return primaries.get(replica % primaries.size());
    }

    boolean hasReplicaOnItsPrimarysHost() {
        for (int replica = 0; replica < replicas.size(); replica++) {
            if (shareHost(replicas.get(replica), primaryOf(replica))) {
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

    /** Sharing a host with the primary is worse than sharing one with any number of other replicas. */
    private int risk(int replica) {
        int risk = shareHost(replicas.get(replica), primaryOf(replica)) ? 2 * replicas.size() : 0;
        for (int fellow = replica % primaries.size(); fellow < replicas.size(); fellow += primaries.size()) {
            if (fellow != replica && shareHost(replicas.get(replica), replicas.get(fellow))) {
                risk++;
            }
        }
        return risk;
    }

    private static boolean shareHost(ServerAddress.Tcp one, ServerAddress.Tcp other) {
        return one.host().equals(other.host());
    }
}
