package io.mortise.sentinel;

import io.mortise.coordination.Address;
/**
 * Draws the conclusions about one primary in each turn of the loop: whether it is down, whether to fail over, and which
 * replicas to correct.
 */
final class PrimaryMonitor {
    final Failovers failovers;

    private final Watch watch;
    private final LocalSentinel self;
    private final Decisions decisions;
    private final Colleagues colleagues;
    private final Events events;
    private final Corrections corrections;

    PrimaryMonitor(Watch watch, LocalSentinel self, Decisions decisions, Colleagues colleagues, SentinelGroup group, Events events) {
        this.watch = watch;
        this.self = self;
        this.decisions = decisions;
        this.colleagues = colleagues;
        this.events = events;
        this.failovers = new Failovers(self, decisions, colleagues, group, events, watch);
        this.corrections = new Corrections(colleagues, group, events, watch);
    }

    /** One turn of the sentinel's loop. */
    void advance() {
        Decision decision = decisions.about(watch.name);
        heed(decision);
        watch.instances().forEach(Instance::observe);
        if (watch.primary.info.isPrimary()) {
            for (Address address : watch.primary.info.replicas()) {
                if (watch.addReplica(address)) {
                    events.notice("+slave", String.valueOf(watch.replicas.get(address)));
                }
            }
        }
        countOpinions();
        failovers.advance(decision);
        corrections.advance(decision);
        boolean eventful = watch.primary.isDown() || decision.isOpen() || !watch.primary.info.isPrimary();
        for (Instance instance : watch.instances()) {
            boolean settled = instance.isPrimary() || (instance.follows(watch.primary) && instance.info.isLinked());
            instance.probe.alert = eventful || !settled;
        }
    }

    private void heed(Decision decision) {
        self.noteEpoch(decision.epoch());
        if (decision.configEpoch() > watch.knownEpoch) {
            watch.adopt(decision.primary(), decision.configEpoch());
        }
    }

    private void countOpinions() {
        long agreeing = watch.primary.isDown()
                ? 1
                        + colleagues.of(watch).stream()
                                .filter(it -> it.findsDown(watch))
                                .count()
                : 0;
        boolean agreed = agreeing >= watch.policy.quorum();
        if (agreed != watch.isAgreedDown()) {
            watch.agreedDownSince = agreed ? Clock.now() : Clock.NEVER;
            String count = agreed ? " #quorum " + agreeing + "/" + watch.policy.quorum() : "";
            events.warn(agreed ? "+odown" : "-odown", watch.primary + count, watch.policy);
        }
    }

    /** For {@code SENTINEL RESET}. */
    void reset() {
        watch.reset();
        failovers.abandon();
    }
}
