package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This sentinel's part in the {@link InSyncSet} of one primary. It starts and ends the set, passes the primary's
 * proposals to the group, and passes what the group has agreed to the servers. Every sentinel does all of that, and the
 * group applies each change once. The servers' side, and the invariants, are in replication's {@code SentinelWatch}.
 */
final class InSyncSetReconciler {

    private static final Logger LOG = LoggerFactory.getLogger(InSyncSetReconciler.class);

    private final LocalSentinel self;
    private final FailoverDecisions decisions;
    private final PeerSentinels peers;
    private final SentinelGroup group;
    private final MonitoredPrimary monitored;
    private CompletableFuture<?> proposal = CompletableFuture.completedFuture(null);
    private InSyncSet set = InSyncSet.NONE;
    private boolean applies;
    private long connectedReplicas;
    private String loggedObstacle = "";

    InSyncSetReconciler(
            LocalSentinel self,
            FailoverDecisions decisions,
            PeerSentinels peers,
            SentinelGroup group,
            MonitoredPrimary monitored) {
        this.self = self;
        this.decisions = decisions;
        this.peers = peers;
        this.group = group;
        this.monitored = monitored;
    }

    /** The set as of this turn of the loop. */
    InSyncSet set() {
        return set;
    }

    /** One turn of the sentinel's loop. */
    void advance(FailoverDecision decision) {
        observe(decision);
        if (applies && set.isOn()) {
            set.members().values().forEach(monitored::addReplica);
        }
        InSyncStatus status = monitored.primary.inSync.status;
        if (status != null && status.connectedReplicas() != connectedReplicas) {
            connectedReplicas = status.connectedReplicas();
            monitored.primary.probe.refresh();
        }
        if (mayPropose(decision)) {
            InSyncSet next = set.isOn() ? update(status) : start(status, decision);
            if (next != null) {
                propose(decision, next);
            }
        }
    }

    /** One turn after {@code SENTINEL REMOVE}: the last sentinel that stops watching ends the set. */
    void retire(FailoverDecision decision) {
        observe(decision);
        if (applies && set.isOn() && mayPropose(decision) && viewsOfPeers().isEmpty()) {
            propose(decision, end("no sentinel watches it any more"));
        }
    }

    private void observe(FailoverDecision decision) {
        InSyncSet last = set;
        set = decisions.setOf(monitored.name);
        // A failover that has not come to its switch may have named a replica as the set's primary already.
        boolean awaitsSwitch = decision.epoch() > monitored.knownEpoch;
        applies = !set.isOn() || set.address().equals(monitored.primary.address) || awaitsSwitch;
        if (set.isOn() && set.revision() != last.revision()) {
            LOG.info(
                    "The in-sync set of {} is the primary {} with {}",
                    monitored.name,
                    set.address(),
                    set.replicas().values());
        }
        if (group.failoverBlocker() != null) {
            return;
        }
        String watcher = group.member().group() + "/" + monitored.name;
        for (MonitoredServer server : monitored.servers()) {
            if (server.info.knowsInSyncSets() || server.inSync.order() != null) {
                boolean pauses = server.isPrimary() && set.enforced() && monitored.failover.isForced();
                server.inSync.obey(
                        new InSyncProbe.Order(watcher, set, applies, pauses, server.isPrimary() && set.isOn()));
            }
        }
    }

    /** During a promotion only its leader changes the set. */
    private boolean mayPropose(FailoverDecision decision) {
        return proposal.isDone()
                && group.failoverBlocker() == null
                && group.hasLeader()
                && decision.stage() != FailoverDecision.Stage.PROMOTING;
    }

    private @Nullable InSyncSet start(@Nullable InSyncStatus primary, FailoverDecision decision) {
        String obstacle = Optional.ofNullable(serverObstacle()).orElseGet(this::sentinelObstacle);
        if (obstacle != null && !obstacle.equals(loggedObstacle)) {
            loggedObstacle = obstacle;
            LOG.warn("Replication of {} is asynchronous, so a failover can lose writes: {}", monitored.name, obstacle);
        }
        if (primary == null
                || primary.askedUnder() != set.revision()
                || primary.has(InSyncStatus.Flag.TAKEN)
                || !peersAgree()) {
            return null;
        }
        if (primary.isDetached()
                && monitored.primary.hasInfoSince(Clock.NEVER)
                && group.isCurrent(monitored, decision)) {
            monitored.primary.replicaOf(null); // It waits for a set that has ended meanwhile.
        }
        boolean informed = monitored.servers().stream()
                .allMatch(server -> !server.isReachable() || server.info.asked() != Clock.NEVER);
        return obstacle == null && informed && primary.isPrimary()
                ? set.withPrimary(primary.identity(), monitored.primary.address)
                : null;
    }

    private @Nullable InSyncSet update(@Nullable InSyncStatus primary) {
        if (!applies) {
            return peersAgree() && monitored.primary.info.isPrimary()
                    ? end("the sentinels watch another primary now")
                    : null;
        }
        if (!set.address().equals(monitored.primary.address) || !monitored.primary.isReachable()) {
            return null;
        }
        // A primary that has come back as another product may have lost its data, so the members come first.
        boolean isNamed = primary != null && primary.identity().equals(set.primary());
        String obstacle = serverObstacle();
        if (obstacle != null
                && (isNamed
                        || !set.enforced()
                        || monitored.primary.inSync.refusal != null
                        || successors().isEmpty())) {
            return end(obstacle);
        }
        if (primary == null || primary.askedUnder() != set.revision()) {
            return null;
        }
        if (isNamed) {
            return relay(primary);
        }
        if (primary.has(InSyncStatus.Flag.RELEASED)) {
            return end("the primary has left the set");
        }
        if (!set.enforced() || successors().contains(monitored.primary.address)) {
            LOG.warn(
                    "{} of {} has restarted, and leads again because no in-sync replica is left",
                    set.address(),
                    monitored.name);
            return set.withPrimary(primary.identity(), set.address());
        }
        return null;
    }

    /** A proposal is passed on only by a sentinel that knows where each of its replicas is. */
    private @Nullable InSyncSet relay(InSyncStatus primary) {
        List<String> wanted = primary.proposalFor(set);
        if (wanted == null) {
            return null;
        }
        Map<String, Address> addresses = new HashMap<>();
        statuses().forEach((address, status) -> addresses.put(status.identity(), address));
        addresses.putAll(set.replicas());
        addresses.keySet().retainAll(wanted);
        return addresses.size() == wanted.size() ? set.withReplicas(addresses) : null;
    }

    private InSyncSet end(String reason) {
        LOG.warn("Ending the in-sync set of {}, because {}", monitored.name, reason);
        return set.off();
    }

    /** Why the servers cannot have an in-sync set, or null. */
    private @Nullable String serverObstacle() {
        for (MonitoredServer server : monitored.servers()) {
            if (server.isReachable() && server.info.asked() != Clock.NEVER && !server.info.knowsInSyncSets()) {
                return server.address + " is Redis, or an older Mortise";
            }
            if (server.isReachable() && server.inSync.refusal != null) {
                return server.address + " answers: " + server.inSync.refusal;
            }
        }
        InSyncStatus primary = monitored.primary.inSync.status;
        return primary != null && primary.has(InSyncStatus.Flag.ASYNC)
                ? "the primary has sentinel-write-ack async"
                : null;
    }

    /** An older sentinel could not read the group's log once that holds a set. */
    private @Nullable String sentinelObstacle() {
        Set<String> needed = new HashSet<>(group.member().voters());
        peers.all().stream().filter(PeerSentinel::isPresent).forEach(peer -> needed.add(peer.id));
        needed.remove(self.id);
        peers.all().stream().filter(peer -> peer.keepsInSyncSets).forEach(peer -> needed.remove(peer.id));
        return decisions.hasSets() || needed.isEmpty()
                ? null
                : "the sentinels " + needed + " are down, or run an older Mortise";
    }

    /** False while an operator is pointing the sentinels at another primary, one after the other. */
    private boolean peersAgree() {
        return viewsOfPeers().stream().allMatch(view -> view.primary().equals(monitored.primary.address));
    }

    private List<StatusMessage.PrimaryStatus> viewsOfPeers() {
        return peers.all().stream()
                .filter(PeerSentinel::isPresent)
                .flatMap(peer -> peer.views.stream())
                .filter(view -> view.name().equals(monitored.name))
                .toList();
    }

    private void propose(FailoverDecision decision, InSyncSet next) {
        proposal = group.propose(FailoverDecisions.replacement(monitored.name, decision, next));
    }

    /** The servers that may be promoted while the set is enforced. */
    Set<Address> successors() {
        return applies ? Successors.of(set, statuses()) : Set.of();
    }

    /** Why the primary has to be replaced although it answers, or null. */
    @Nullable
    String whyReplace() {
        InSyncStatus primary = monitored.primary.inSync.status;
        if (!applies || !set.enforced() || !monitored.primary.isReachable()) {
            return null;
        }
        if (primary == null) {
            boolean otherProduct =
                    monitored.primary.info.asked() != Clock.NEVER && !monitored.primary.info.knowsInSyncSets();
            return otherProduct ? "another server runs at the primary's address" : null;
        }
        if (primary.identity().equals(set.primary())) {
            return primary.has(InSyncStatus.Flag.STOPPING) && isHandoverReady() ? "the primary is stopping" : null;
        }
        boolean lost = primary.askedUnder() == set.revision()
                && !primary.has(InSyncStatus.Flag.RELEASED)
                && !successors().contains(monitored.primary.address);
        return lost ? "the primary has restarted or stepped down, and may lack writes" : null;
    }

    /** Whether the primary has paused, and its in-sync replicas have everything. */
    boolean isHandoverReady() {
        InSyncStatus primary = monitored.primary.inSync.status;
        return primary != null && primary.has(InSyncStatus.Flag.PAUSED) && primary.has(InSyncStatus.Flag.CAUGHT_UP);
    }

    private Map<Address, InSyncStatus> statuses() {
        Map<Address, InSyncStatus> statuses = new HashMap<>();
        for (MonitoredServer server : monitored.servers()) {
            InSyncStatus status = server.inSync.status;
            if (status != null && !server.isDown()) {
                statuses.put(server.address, status);
            }
        }
        return statuses;
    }
}
