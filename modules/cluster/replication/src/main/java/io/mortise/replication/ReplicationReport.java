package io.mortise.replication;

import io.mortise.api.Report;
import io.mortise.replication.service.Replication.Role;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The section {@code replication} of {@code INFO}. */
final class ReplicationReport {

    private ReplicationReport() {}

    static void add(Report report, Node node) {
        node.replicas.reportStatistics((name, value) -> report.add("stats", name, value));
        Backlog backlog = node.history.backlog();
        long kept = backlog == null ? 0 : backlog.range().length();
        report.add("memory", "mem_replication_backlog", kept);
        // Replicas read from the backlog, and have no buffers of their own.
        report.add("memory", "mem_total_replication_buffers", kept);
        report.add("memory", "mem_clients_slaves", 0);
        Uplink link = node.uplink();
        if (link != null && link.isLoading()) {
            report.add("persistence", "loading", 1);
        }
        if (report.wants("replication")) {
            BiConsumer<String, Object> fields = (name, value) -> report.add("replication", name, value);
            fields.accept("role", node.isReplica() ? "slave" : "master");
            if (node.isReplica()) {
                addPrimary(fields, node, link);
            }
            addReplicas(fields, node);
            fields.accept("master_failover_state", node.failover.state());
            node.history.report(fields);
        }
    }

    private static void addPrimary(BiConsumer<String, Object> fields, Node node, @Nullable Uplink link) {
        ReplicationSettings settings = node.context.settings();
        fields.accept("master_host", link == null ? "" : link.address.host());
        fields.accept("master_port", link == null ? 0 : link.address.port());
        fields.accept("master_link_status", node.role() == Role.CONNECTED ? "up" : "down");
        fields.accept("master_sync_in_progress", node.role() == Role.SYNCING ? 1 : 0);
        if (link != null) {
            link.report(fields);
        }
        fields.accept("slave_read_repl_offset", node.history.offset());
        fields.accept("slave_repl_offset", node.history.offset());
        // Priority 0 keeps every sentinel from promoting data that is not known to be the primary's.
        fields.accept("slave_priority", node.isUnsynced() ? 0 : settings.priority.get());
        fields.accept("slave_read_only", settings.readOnly.get() ? 1 : 0);
        fields.accept("replica_announced", settings.announced.get() ? 1 : 0);
    }

    private static void addReplicas(BiConsumer<String, Object> fields, Node node) {
        List<Downlink> replicas = node.replicas.all().stream()
                .filter(replica -> !replica.isGone())
                .toList();
        fields.accept("connected_slaves", replicas.size());
        if (node.context.settings().needsReplicas()) {
            fields.accept("min_slaves_good_slaves", node.replicas.countKeepingUp());
        }
        for (int index = 0; index < replicas.size(); index++) {
            fields.accept("slave" + index, replicas.get(index).describe());
        }
    }
}
