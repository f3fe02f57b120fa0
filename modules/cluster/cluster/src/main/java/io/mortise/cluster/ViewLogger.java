package io.mortise.cluster;

import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.Shard;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the differences between two views that matter to an operator. */
final class ViewLogger {

    private static final Logger LOG = LoggerFactory.getLogger(ViewLogger.class);

    private ViewLogger() {}

    static void log(ClusterView before, ClusterView after) {
        if (!after.confirmed()) {
            if (before.confirmed()) {
                LOG.warn("The cluster no longer knows this node. If it was forgotten, CLUSTER RESET frees it");
            }
            return;
        }
        if (before.confirmed() && before.leased() != after.leased()) {
            LOG.warn(
                    after.leased()
                            ? "Back in touch with the cluster"
                            : "Out of touch with the cluster; serving no slot");
        }
        if (before.confirmed() && before.topology().equals(after.topology())) {
            return;
        }
        logShard(before, after);
        for (Node node : after.topology().nodes().values()) {
            Node old = before.topology().nodes().get(node.id());
            if (old != null && old.failed() != node.failed()) {
                LOG.warn("Node {} {}", node, node.failed() ? "has failed" : "is back");
            }
        }
        if (before.topology().nodes().size() != after.topology().nodes().size()) {
            LOG.info("The cluster has {} nodes", after.topology().nodes().size());
        }
    }

    private static void logShard(ClusterView before, ClusterView after) {
        Shard shard = after.shard();
        if (!before.confirmed()
                || before.leads() != after.leads()
                || !before.shard().primary().equals(shard.primary())) {
            if (after.leads()) {
                LOG.info("This node, {}, is a primary in epoch {}", after.me().id(), shard.epoch());
            } else if (after.isPrimary()) {
                LOG.info("This node has restarted, and waits for an in-sync replica to take over: {}", shard.inSync());
            } else {
                LOG.info("This node, {}, is a replica of {}", after.me().id(), after.primary());
            }
        }
        if (after.leads() && before.leads() && !before.shard().inSync().equals(shard.inSync())) {
            LOG.info("The replicas in sync are now {}", after.inSyncReplicas());
        }
    }
}
