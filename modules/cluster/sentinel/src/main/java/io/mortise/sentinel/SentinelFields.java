package io.mortise.sentinel;

import io.mortise.api.Report;
import io.mortise.coordination.Address;
import io.mortise.coordination.Member;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The fields that describe servers and sentinels, with Redis's names and order. The caller holds the sentinel's
 * monitor, except for {@link #report}, which takes it.
 */
final class SentinelFields {

    private SentinelFields() {}

    static Map<String, Object> ofPrimary(Sentinel sentinel, MonitoredPrimary monitored) {
        String flags = (monitored.primary.isDown() ? "s_down," : "") + (monitored.isObjectivelyDown() ? "o_down," : "")
                + "master";
        Map<String, Object> fields = ofServer(monitored, monitored.primary, monitored.name, flags);
        if (monitored.failover.isInProgress()) {
            fields.merge("flags", ",failover_in_progress", (before, more) -> before + "" + more);
            boolean switched = sentinel.decisions.about(monitored.name).stage() == FailoverDecision.Stage.REPOINTING;
            fields.put("failover-state", switched ? "reconf_slaves" : "wait_promotion");
        }
        if (monitored.isObjectivelyDown()) {
            fields.put("o-down-time", Clock.since(monitored.objectivelyDownSince));
        }
        fields.put("config-epoch", monitored.configEpoch);
        fields.put("num-slaves", monitored.replicas.size());
        fields.put("num-other-sentinels", sentinel.peers.of(monitored).size());
        fields.put("quorum", monitored.policy.quorum());
        fields.put("failover-timeout", monitored.policy.failoverTimeout());
        fields.put("parallel-syncs", monitored.policy.parallelSyncs());
        for (String script : List.of(PrimaryOptions.NOTIFICATION_SCRIPT, PrimaryOptions.RECONFIG_SCRIPT)) {
            if (!monitored.policy.text(script).isEmpty()) {
                fields.put(script, monitored.policy.text(script));
            }
        }
        return fields;
    }

    static Map<String, Object> ofReplica(MonitoredPrimary monitored, MonitoredServer replica) {
        ServerInfo info = replica.info;
        Map<String, Object> fields =
                ofServer(monitored, replica, replica.name(), replica.isDown() ? "s_down,slave" : "slave");
        fields.put("master-link-down-time", info.linkDownMillis());
        fields.put("master-link-status", info.isLinked() ? "ok" : "err");
        fields.put("master-host", info.field("master_host", "?"));
        fields.put("master-port", info.field("master_port", "0"));
        fields.put("slave-priority", info.priority());
        fields.put("slave-repl-offset", info.offset());
        fields.put("replica-announced", info.isAnnounced() ? 1 : 0);
        return fields;
    }

    private static Map<String, Object> ofServer(
            MonitoredPrimary monitored, MonitoredServer server, String name, String flags) {
        ServerProbe probe = server.probe;
        long unanswered = probe.unansweredSince;
        Map<String, Object> fields = start(name, server.address, server.info.runId(), flags, probe.connected);
        fields.put("last-ping-sent", unanswered == Clock.NEVER ? 0 : Clock.since(unanswered));
        fields.put("last-ok-ping-reply", Clock.since(probe.lastValidReply));
        fields.put("last-ping-reply", Clock.since(probe.lastReply));
        if (server.isDown()) {
            fields.put("s-down-time", Clock.since(server.downSince));
        }
        fields.put("down-after-milliseconds", monitored.policy.downAfter());
        fields.put("info-refresh", infoAge(server));
        fields.put("role-reported", server.info.field("role", server.isPrimary() ? "master" : "slave"));
        fields.put("role-reported-time", Clock.since(server.roleChanged));
        return fields;
    }

    static long infoAge(MonitoredServer server) {
        return server.info.asked() == Clock.NEVER ? 0 : Clock.since(server.info.asked());
    }

    static Map<String, Object> ofPeer(MonitoredPrimary monitored, PeerSentinel peer, FailoverDecision decision) {
        String flags = (peer.downFor.contains(monitored.name) ? "s_down," : "") + "sentinel"
                + (peer.findsDown(monitored) ? ",master_down" : "");
        Map<String, Object> fields = start(peer.id, peer.address, peer.id, flags, peer.isPresent());
        fields.put("last-ping-sent", 0);
        fields.put("last-ok-ping-reply", peer.silence());
        fields.put("last-ping-reply", peer.silence());
        fields.put("down-after-milliseconds", monitored.policy.downAfter());
        fields.put("last-hello-message", peer.silence());
        fields.put("voted-leader", decision.leader().isEmpty() ? "?" : decision.leader());
        fields.put("voted-leader-epoch", decision.epoch());
        return fields;
    }

    private static Map<String, Object> start(
            String name, Address address, String runId, String flags, boolean connected) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", name);
        fields.put("ip", address.host());
        fields.put("port", address.port());
        fields.put("runid", runId);
        fields.put("flags", connected ? flags : flags + ",disconnected");
        // A link here is never shared, and has no queue of requests.
        fields.put("link-pending-commands", 0);
        fields.put("link-refcount", 1);
        return fields;
    }

    static void report(Sentinel sentinel, Report report) {
        synchronized (sentinel) {
            Member member = sentinel.group.member();
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("sentinel_masters", sentinel.primaries.size());
            fields.put("sentinel_tilt", 0);
            fields.put("sentinel_running_scripts", sentinel.scripts.running());
            fields.put("sentinel_scripts_queue_length", sentinel.scripts.jobs().size());
            fields.put("sentinel_group", Objects.toString(member.group(), ""));
            fields.put("sentinel_group_leader", Objects.toString(member.leader(), ""));
            fields.put("sentinel_group_members", member.members().size());
            fields.put("sentinel_group_voters", member.voters().size());
            int index = 0;
            for (MonitoredPrimary monitored : sentinel.primaries.values()) {
                String status = monitored.isObjectivelyDown() ? "odown" : monitored.primary.isDown() ? "sdown" : "ok";
                InSyncSet set = sentinel.decisions.setOf(monitored.name);
                fields.put(
                        "write_ack" + index,
                        "name=" + monitored.name + ",mode=" + (set.enforced() ? "in-sync" : "async")
                                + ",in_sync_replicas=" + set.replicas().size());
                fields.put(
                        "master" + index++,
                        "name=" + monitored.name + ",status=" + status + ",address=" + monitored.primary.name()
                                + ",slaves="
                                + monitored.replicas.size() + ",sentinels="
                                + (1 + sentinel.peers.of(monitored).size()));
            }
            fields.forEach((field, value) -> report.add("sentinel", field, value));
        }
    }
}
