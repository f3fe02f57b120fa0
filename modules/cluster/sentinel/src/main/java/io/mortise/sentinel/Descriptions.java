package io.mortise.sentinel;

import io.mortise.api.Report;
import io.mortise.coordination.Address;
import io.mortise.coordination.Member;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The fields that describe servers and sentinels, by Redis's names and in its order. The caller holds the monitor. */
final class Descriptions {

    private Descriptions() {}

    static Map<String, Object> ofPrimary(Sentinel sentinel, Watch watch) {
        String flags = (watch.primary.isDown() ? "s_down," : "") + (watch.isAgreedDown() ? "o_down," : "") + "master";
        Map<String, Object> fields = ofServer(watch, watch.primary, watch.name, flags);
        if (watch.failover.isInProgress()) {
            fields.merge("flags", ",failover_in_progress", (before, more) -> before + "" + more);
            boolean switched = sentinel.decisions.about(watch.name).stage() == Decision.Stage.REPOINTING;
            fields.put("failover-state", switched ? "reconf_slaves" : "wait_promotion");
        }
        if (watch.isAgreedDown()) {
            fields.put("o-down-time", Clock.since(watch.agreedDownSince));
        }
        fields.put("config-epoch", watch.configEpoch);
        fields.put("num-slaves", watch.replicas.size());
        fields.put("num-other-sentinels", sentinel.colleagues.of(watch).size());
        fields.put("quorum", watch.policy.quorum());
        fields.put("failover-timeout", watch.policy.failoverTimeout());
        fields.put("parallel-syncs", watch.policy.parallelSyncs());
        for (String script : List.of(Policy.NOTIFICATION_SCRIPT, Policy.RECONFIG_SCRIPT)) {
            if (!watch.policy.text(script).isEmpty()) {
                fields.put(script, watch.policy.text(script));
            }
        }
        return fields;
    }

    static Map<String, Object> ofReplica(Watch watch, Instance replica) {
        Info info = replica.info;
        Map<String, Object> fields =
                ofServer(watch, replica, replica.name(), replica.isDown() ? "s_down,slave" : "slave");
        fields.put("master-link-down-time", info.linkDownMillis());
        fields.put("master-link-status", info.isLinked() ? "ok" : "err");
        fields.put("master-host", info.field("master_host", "?"));
        fields.put("master-port", info.field("master_port", "0"));
        fields.put("slave-priority", info.priority());
        fields.put("slave-repl-offset", info.offset());
        fields.put("replica-announced", info.isAnnounced() ? 1 : 0);
        return fields;
    }

    private static Map<String, Object> ofServer(Watch watch, Instance server, String name, String flags) {
        Probe probe = server.probe;
        long unanswered = probe.unansweredSince;
        Map<String, Object> fields = start(name, server.address, server.info.runId(), flags, probe.connected);
        fields.put("last-ping-sent", unanswered == Clock.NEVER ? 0 : Clock.since(unanswered));
        fields.put("last-ok-ping-reply", Clock.since(probe.lastValidReply));
        fields.put("last-ping-reply", Clock.since(probe.lastReply));
        if (server.isDown()) {
            fields.put("s-down-time", Clock.since(server.downSince));
        }
        fields.put("down-after-milliseconds", watch.policy.downAfter());
        fields.put("info-refresh", infoAge(server));
        fields.put("role-reported", server.info.field("role", server.isPrimary() ? "master" : "slave"));
        fields.put("role-reported-time", Clock.since(server.roleChanged));
        return fields;
    }

    static long infoAge(Instance server) {
        return server.info.asked() == Clock.NEVER ? 0 : Clock.since(server.info.asked());
    }

    static Map<String, Object> ofColleague(Watch watch, Colleague colleague, Decision decision) {
        String flags = (colleague.downFor.contains(watch.name) ? "s_down," : "") + "sentinel"
                + (colleague.findsDown(watch) ? ",master_down" : "");
        Map<String, Object> fields = start(colleague.id, colleague.address, colleague.id, flags, colleague.isPresent());
        fields.put("last-ping-sent", 0);
        fields.put("last-ok-ping-reply", colleague.silence());
        fields.put("last-ping-reply", colleague.silence());
        fields.put("down-after-milliseconds", watch.policy.downAfter());
        fields.put("last-hello-message", colleague.silence());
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
            fields.put("sentinel_masters", sentinel.watches.size());
            fields.put("sentinel_tilt", 0);
            fields.put("sentinel_running_scripts", sentinel.scripts.running());
            fields.put("sentinel_scripts_queue_length", sentinel.scripts.jobs().size());
            fields.put("sentinel_group", Objects.toString(member.group(), ""));
            fields.put("sentinel_group_leader", Objects.toString(member.leader(), ""));
            fields.put("sentinel_group_members", member.members().size());
            fields.put("sentinel_group_voters", member.voters().size());
            int index = 0;
            for (Watch watch : sentinel.watches.values()) {
                String status = watch.isAgreedDown() ? "odown" : watch.primary.isDown() ? "sdown" : "ok";
                fields.put(
                        "master" + index++,
                        "name=" + watch.name + ",status=" + status + ",address=" + watch.primary.name() + ",slaves="
                                + watch.replicas.size() + ",sentinels="
                                + (1 + sentinel.colleagues.of(watch).size()));
            }
            fields.forEach((field, value) -> report.add("sentinel", field, value));
        }
    }
}
