package io.mortise.sentinel;

import io.mortise.coordination.Address;

/**
 * Draws the conclusions about one primary in each turn of the loop: whether it is down, whether to fail over, and which
 * replicas to correct.
 */
final class PrimaryMonitor {
    final FailoverDriver driver;
    final InSyncSetReconciler inSync;

    private final MonitoredPrimary monitored;
    private final LocalSentinel self;
    private final FailoverDecisions decisions;
    private final PeerSentinels peers;
    private final SentinelEvents events;
    private final ReplicaCorrector corrector;

    PrimaryMonitor(
            MonitoredPrimary monitored,
            LocalSentinel self,
            FailoverDecisions decisions,
            PeerSentinels peers,
            SentinelGroup group,
            SentinelEvents events) {
        this.monitored = monitored;
        this.self = self;
        this.decisions = decisions;
        this.peers = peers;
        this.events = events;
        this.inSync = new InSyncSetReconciler(self, decisions, peers, group, monitored);
        this.driver = new FailoverDriver(self, decisions, peers, group, events, inSync, monitored);
        this.corrector = new ReplicaCorrector(peers, group, events, monitored);
    }

    /** One turn of the sentinel's loop. */
    void advance() {
        FailoverDecision decision = decisions.about(monitored.name);
        applyDecision(decision);
        monitored.servers().forEach(MonitoredServer::observe);
        if (monitored.primary.info.isPrimary()) {
            for (Address address : monitored.primary.info.replicas()) {
                if (monitored.addReplica(address)) {
                    events.notice("+slave", String.valueOf(monitored.replicas.get(address)));
                }
            }
        }
        checkQuorum();
        inSync.advance(decision);
        driver.advance(decision);
        corrector.advance(decision);
        boolean unstable = monitored.primary.isDown() || decision.isOpen() || !monitored.primary.info.isPrimary();
        for (MonitoredServer server : monitored.servers()) {
            boolean settled = server.isPrimary() || (server.follows(monitored.primary) && server.info.isLinked());
            server.probe.pollsOften = unstable || !settled;
        }
    }

    private void applyDecision(FailoverDecision decision) {
        self.advanceEpoch(decision.epoch());
        if (decision.configEpoch() > monitored.knownEpoch) {
            monitored.adopt(decision.primary(), decision.configEpoch());
        }
    }

    private void checkQuorum() {
        long agreeing = monitored.primary.isDown()
                ? 1
                        + peers.of(monitored).stream()
                                .filter(it -> it.findsDown(monitored))
                                .count()
                : 0;
        boolean agreed = agreeing >= monitored.policy.quorum();
        if (agreed != monitored.isObjectivelyDown()) {
            monitored.objectivelyDownSince = agreed ? Clock.now() : Clock.NEVER;
            String count = agreed ? " #quorum " + agreeing + "/" + monitored.policy.quorum() : "";
            events.warn(agreed ? "+odown" : "-odown", monitored.primary + count, monitored.policy);
        }
    }

    /** For {@code SENTINEL RESET}. */
    void reset() {
        monitored.reset();
        driver.abandon();
    }
}
