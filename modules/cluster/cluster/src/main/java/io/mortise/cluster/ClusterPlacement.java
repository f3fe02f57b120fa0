package io.mortise.cluster;

import io.mortise.cluster.topology.Shard;
import io.mortise.coordination.VoterPlacement;
import io.mortise.spi.SystemServer;
import java.util.Comparator;
import java.util.List;

/** Tells Raft this node's zone, and that without zones the primaries should vote, as they do in Redis Cluster. */
record ClusterPlacement(SystemServer server, TopologyStore store) implements VoterPlacement {

    @Override
    public String zone() {
        return VoterPlacement.zoneOf(server);
    }

    /** In the order of their slots, since the tools that create a cluster deal neighbouring ranges to different hosts. */
    @Override
    public List<String> preferredVoters() {
        return store.topology().shards().values().stream()
                .filter(shard -> !shard.slots().isEmpty())
                .sorted(Comparator.comparingInt(
                        shard -> shard.slots().stream().findFirst().orElseThrow()))
                .map(Shard::primary)
                .toList();
    }
}
