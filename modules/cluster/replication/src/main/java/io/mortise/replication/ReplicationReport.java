package io.mortise.replication;

import io.mortise.api.Report;
import io.mortise.replication.service.Replication.Role;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The section {@code replication} of {@code INFO}. */
final class ReplicationReport {

    private ReplicationReport() {}

    static void add(Report report, RoleManager roles) {
        roles.replicas.reportStatistics((name, value) -> report.add("stats", name, value));
        ReplicationBacklog backlog = roles.history.backlog();
        long kept = backlog == null ? 0 : backlog.range().length();
        report.add("memory", "mem_replication_backlog", kept);
        // Replicas read from the backlog, and have no buffers of their own.
        report.add("memory", "mem_total_replication_buffers", kept);
        report.add("memory", "mem_clients_slaves", 0);
        PrimaryLink link = roles.primaryLink();
        if (link != null && link.isLoading()) {
            report.add("persistence", "loading", 1);
        }
        if (report.wants("replication")) {
            BiConsumer<String, Object> fields = (name, value) -> report.add("replication", name, value);
            fields.accept("role", roles.isReplica() ? "slave" : "master");
            if (roles.isReplica()) {
                addPrimary(fields, roles, link);
            }
            addReplicas(fields, roles);
            if (!roles.context.isSupervised()) {
                roles.watch.report(fields);
            }
            fields.accept("master_failover_state", roles.failover.state());
            roles.history.report(fields);
        }
    }

    private static void addPrimary(BiConsumer<String, Object> fields, RoleManager roles, @Nullable PrimaryLink link) {
        ReplicationSettings settings = roles.context.settings();
        fields.accept("master_host", link == null ? "" : link.address.host());
        fields.accept("master_port", link == null ? 0 : link.address.port());
        fields.accept("master_link_status", roles.role() == Role.CONNECTED ? "up" : "down");
        fields.accept("master_sync_in_progress", roles.role() == Role.SYNCING ? 1 : 0);
        if (link != null) {
            link.report(fields);
        }
        fields.accept("slave_read_repl_offset", roles.history.offset());
        fields.accept("slave_repl_offset", roles.history.offset());
        // Priority 0 keeps every sentinel from promoting data that is not known to be the primary's.
        fields.accept("slave_priority", roles.isUnsynced() ? 0 : settings.priority.get());
        fields.accept("slave_read_only", settings.readOnly.get() ? 1 : 0);
        fields.accept("replica_announced", settings.announced.get() ? 1 : 0);
    }

    private static void addReplicas(BiConsumer<String, Object> fields, RoleManager roles) {
        List<ReplicaLink> replicas = roles.replicas.all().stream()
                .filter(replica -> !replica.isGone())
                .toList();
        fields.accept("connected_slaves", replicas.size());
        if (roles.context.settings().needsReplicas()) {
            fields.accept("min_slaves_good_slaves", roles.replicas.countGoodReplicas());
        }
        for (int index = 0; index < replicas.size(); index++) {
            fields.accept("slave" + index, replicas.get(index).describe());
        }
    }
}
