package io.mortise.distribution.cluster;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.testkit.Await;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The nodes that take turns as one primary.
 *
 * @param tag a hash tag whose slot stays in this shard
 */
record Shard(List<ProxiedNode> members, String tag) {

    private static final Duration BRIEF = Duration.ofMillis(500);

    /** The member that answers soon, acts as a primary, and has the greatest epoch. */
    Optional<ProxiedNode> primary() {
        ProxiedNode found = null;
        long greatest = -1;
        for (ProxiedNode member : members) {
            try (RespClient client = member.connect(BRIEF)) {
                Reply report = client.call("CLUSTER", "INFO");
                boolean leads = ClusterNodes.field(client.call("INFO", "replication"), "role")
                        .equals("master");
                long epoch = report.isError() ? -1 : Long.parseLong(ClusterNodes.field(report, "cluster_my_epoch"));
                if (leads && epoch > greatest) {
                    found = member;
                    greatest = epoch;
                }
            } catch (UncheckedIOException silent) {
                // It is down or paused.
            }
        }
        return Optional.ofNullable(found);
    }

    ProxiedNode awaitPrimary() {
        List<ProxiedNode> found = new ArrayList<>();
        Await.until(
                members + " have a primary",
                ClusterNodes.PATIENCE,
                () -> primary().map(found::add).isPresent());
        return found.get(0);
    }

    List<ProxiedNode> replicas() {
        ProxiedNode primary = awaitPrimary();
        return members.stream().filter(member -> !member.equals(primary)).toList();
    }

    /** Makes replicas of members that are primaries without slots, as Redis leaves them after a failover in a move. */
    void attachSlotlessPrimaries() {
        for (ProxiedNode member : replicas()) {
            boolean strays = ClusterNodes.require(member, "CLUSTER", "NODES")
                    .text()
                    .lines()
                    .anyMatch(line -> line.matches(".* myself,master .* connected( \\[.*)?"));
            if (strays) {
                ClusterNodes.call(member, "FLUSHALL");
                ClusterNodes.call(member, "CLUSTER", "REPLICATE", ClusterNodes.id(awaitPrimary()));
            }
        }
    }

    /** Whether one member leads, and the others follow it and could take over. */
    boolean isWhole() {
        int primaries = 0;
        for (ProxiedNode member : members) {
            Reply cluster = ClusterNodes.require(member, "CLUSTER", "INFO");
            Reply replication = ClusterNodes.require(member, "INFO", "replication");
            boolean leads = ClusterNodes.field(replication, "role").equals("master");
            primaries += leads ? 1 : 0;
            if (!ClusterNodes.field(cluster, "cluster_state").equals("ok")
                    || !ClusterNodes.field(cluster, "cluster_slots_ok").equals("16384")
                    || ClusterNodes.field(cluster, "cluster_my_in_sync").equals("0")
                    || !(leads
                            || ClusterNodes.field(replication, "master_link_status")
                                    .equals("up"))) {
                return false;
            }
        }
        return primaries == 1;
    }
}
