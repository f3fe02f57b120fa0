package io.mortise.metrics;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The metrics for what {@code INFO} says in words, such as the role or a failed save. Alerts are written on these. */
final class StatusMetrics {

    /** For each field, the metric that is 1 while the field is {@code ok} or {@code up}. */
    private static final Map<String, String> FLAGS = Map.of(
            "master_link_status", "master_link_up",
            "rdb_last_bgsave_status", "rdb_last_bgsave_ok",
            "aof_last_write_status", "aof_last_write_ok",
            "aof_last_bgrewrite_status", "aof_last_bgrewrite_ok",
            "storage_move_last_status", "storage_move_last_ok",
            "cluster_state", "cluster_up");

    private static final Pattern REPLICA =
            Pattern.compile("ip=(.*),port=(\\d+),state=(\\w+),offset=(\\d+),lag=(\\d+).*");
    private static final Pattern MONITORED_PRIMARY = Pattern.compile("name=(.*),status=(\\w+),address=.*");

    private StatusMetrics() {}

    /** The fields are those of {@code INFO}, by name. */
    static void addTo(MetricFamilies metrics, Map<String, String> fields) {
        FLAGS.forEach((field, metric) -> {
            String status = fields.get(field);
            if (status != null) {
                metrics.putFlag(metric, status.equals("ok") || status.equals("up"));
            }
        });
        String role = fields.get("role");
        if (role != null) {
            metrics.putFlag("role", role.equals("master"), "role", "primary");
            metrics.putFlag("role", !role.equals("master"), "role", "replica");
        }
        for (int index = 0; fields.containsKey("slave" + index); index++) {
            addReplica(
                    metrics, fields.getOrDefault("slave" + index, ""), fields.getOrDefault("master_repl_offset", "0"));
        }
        for (int index = 0; fields.containsKey("master" + index); index++) {
            Matcher primary = MONITORED_PRIMARY.matcher(fields.getOrDefault("master" + index, ""));
            if (primary.matches()) {
                metrics.putFlag("sentinel_master_up", primary.group(2).equals("ok"), "master", primary.group(1));
            }
        }
    }

    /** The label is the address, because a replica's number in {@code INFO} changes when another replica goes. */
    private static void addReplica(MetricFamilies metrics, String row, String ownOffset) {
        Matcher replica = REPLICA.matcher(row);
        if (replica.matches()) {
            String[] labels = {"replica", replica.group(1) + ":" + replica.group(2)};
            long behind = Long.parseLong(ownOffset) - Long.parseLong(replica.group(4));
            metrics.putFlag("replica_online", replica.group(3).equals("online"), labels);
            metrics.put("replica_lag_bytes", Math.max(0, behind), labels);
            metrics.put("replica_lag_seconds", replica.group(5), labels);
        }
    }
}
