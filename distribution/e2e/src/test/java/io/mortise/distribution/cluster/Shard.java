package io.mortise.distribution.cluster;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.Node;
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
record Shard(List<Node> members, String tag) {

    private static final Duration BRIEF = Duration.ofMillis(500);

    /** The member that answers soon, acts as a primary, and has the greatest epoch. */
    Optional<Node> primary() {
        Node found = null;
        long greatest = -1;
        for (Node member : members) {
            try (RespClient client = member.connect(BRIEF)) {
                Reply report = client.call("CLUSTER", "INFO");
                boolean leads =
                        Nodes.field(client.call("INFO", "replication"), "role").equals("master");
                long epoch = report.isError() ? -1 : Long.parseLong(Nodes.field(report, "cluster_my_epoch"));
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

    Node awaitPrimary() {
        List<Node> found = new ArrayList<>();
        Await.until(
                members + " have a primary",
                Nodes.PATIENCE,
                () -> primary().map(found::add).isPresent());
        return found.get(0);
    }

    List<Node> replicas() {
        Node primary = awaitPrimary();
        return members.stream().filter(member -> !member.equals(primary)).toList();
    }

    /** Makes replicas of members that are primaries without slots, as Redis leaves them after a failover in a move. */
    void gatherStrays() {
        for (Node member : replicas()) {
            boolean strays = Nodes.require(member, "CLUSTER", "NODES")
                    .text()
                    .lines()
                    .anyMatch(line -> line.matches(".* myself,master .* connected( \\[.*)?"));
            if (strays) {
                Nodes.call(member, "FLUSHALL");
                Nodes.call(member, "CLUSTER", "REPLICATE", Nodes.id(awaitPrimary()));
            }
        }
    }

    /** Whether one member leads, and the others follow it and could take over. */
    boolean isWhole() {
        int primaries = 0;
        for (Node member : members) {
            Reply cluster = Nodes.require(member, "CLUSTER", "INFO");
            Reply replication = Nodes.require(member, "INFO", "replication");
            boolean leads = Nodes.field(replication, "role").equals("master");
            primaries += leads ? 1 : 0;
            if (!Nodes.field(cluster, "cluster_state").equals("ok")
                    || !Nodes.field(cluster, "cluster_slots_ok").equals("16384")
                    || Nodes.field(cluster, "cluster_my_in_sync").equals("0")
                    || !(leads || Nodes.field(replication, "master_link_status").equals("up"))) {
                return false;
            }
        }
        return primaries == 1;
    }
}
