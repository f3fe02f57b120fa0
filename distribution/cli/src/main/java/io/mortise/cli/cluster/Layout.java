package io.mortise.cli.cluster;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.mortise.cli.connection.Endpoint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * The roles in a new cluster. Primaries are spread over the hosts, and so are the copies of each shard, as far as trading
 * the places of two replicas at a time achieves it.
 *
 * @param replicas dealt to the primaries in turn
 */
record Layout(List<Endpoint.Tcp> primaries, List<Endpoint.Tcp> replicas) {
    static Layout of(List<Endpoint.Tcp> nodes, int shards) {
        Collection<List<Endpoint.Tcp>> hosts = nodes.stream()
                .collect(groupingBy(Endpoint.Tcp::host, LinkedHashMap::new, toList()))
                .values();
        List<Endpoint.Tcp> mixed = new ArrayList<>();
        for (int round = 0; mixed.size() < nodes.size(); round++) {
            for (List<Endpoint.Tcp> host : hosts) {
                host.stream().skip(round).findFirst().ifPresent(mixed::add);
            }
        }
        Layout layout = new Layout(mixed.subList(0, shards), mixed.subList(shards, mixed.size()));
        boolean improved = true;
        while (improved) {
            improved = layout.trade();
        }
        return layout;
    }

    Endpoint.Tcp primaryOf(int replica) {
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

    /** Makes every trade that helps, and returns whether there was one. */
    private boolean trade() {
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

    /** To share the primary's host is worse than to share one with any number of fellow replicas. */
    private int risk(int replica) {
        int risk = shareHost(replicas.get(replica), primaryOf(replica)) ? 2 * replicas.size() : 0;
        for (int fellow = replica % primaries.size(); fellow < replicas.size(); fellow += primaries.size()) {
            if (fellow != replica && shareHost(replicas.get(replica), replicas.get(fellow))) {
                risk++;
            }
        }
        return risk;
    }

    private static boolean shareHost(Endpoint.Tcp one, Endpoint.Tcp other) {
        return one.host().equals(other.host());
    }
}
