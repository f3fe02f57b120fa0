package io.mortise.cluster;

import static java.util.Objects.requireNonNullElse;

import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.Topology;
import io.mortise.coordination.Member;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The fields of {@code CLUSTER INFO}, which are also the section {@code clusterstate} of {@code INFO}. */
final class ClusterState {

    private ClusterState() {}

    /** Redis's fields, then those about the in-sync set and Raft. */
    static Map<String, Object> fields(SlotTable table, Member raft, Heartbeats heartbeats) {
        ClusterView view = table.view();
        Topology topology = view.topology();
        int assigned = countSlots(topology, shard -> true);
        int failed = countSlots(topology, topology::isDown);
        int suspected = countSlots(
                topology, shard -> !topology.isDown(shard) && heartbeats.isSilent(topology.primaryOf(shard)));
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("cluster_state", table.isUp() ? "ok" : "fail");
        fields.put("cluster_slots_assigned", assigned);
        fields.put("cluster_slots_ok", assigned - failed - suspected);
        fields.put("cluster_slots_pfail", suspected);
        fields.put("cluster_slots_fail", failed);
        fields.put("cluster_known_nodes", topology.nodes().size());
        fields.put(
                "cluster_size",
                topology.shards().values().stream()
                        .filter(shard -> !shard.slots().isEmpty())
                        .count());
        fields.put("cluster_current_epoch", topology.epoch());
        fields.put("cluster_my_epoch", view.shard().epoch());
        fields.put("cluster_my_in_sync", view.isInSync() ? 1 : 0);
        fields.put(
                "cluster_in_sync_replicas",
                topology.replicasOf(view.shard()).stream()
                        .filter(replica -> view.shard().inSync().contains(replica.id()))
                        .count());
        fields.put("cluster_raft_leader", requireNonNullElse(raft.leader(), ""));
        fields.put("cluster_raft_voters", String.join(",", new TreeSet<>(raft.voters())));
        return fields;
    }

    private static int countSlots(Topology topology, Predicate<Shard> test) {
        return topology.shards().values().stream()
                .filter(test)
                .mapToInt(shard -> shard.slots().size())
                .sum();
    }
}
