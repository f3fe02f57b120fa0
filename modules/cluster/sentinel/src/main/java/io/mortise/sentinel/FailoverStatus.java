package io.mortise.sentinel;

/** Whether a failover of one primary is in progress, and whether this sentinel leads it. */
final class FailoverStatus {
    /** How long a {@code SENTINEL FAILOVER} stays in force. */
    private static final long FORCE_MILLIS = 10_000;

    /** The decision that this sentinel has last acted on. */
    FailoverDecision seen = FailoverDecision.NONE;

    /** When {@code SENTINEL FAILOVER} was received, or {@link Clock#NEVER}. */
    long forced = Clock.NEVER;

    /** The client that has sent it. */
    String forcedBy = "";

    /** Whether it may promote a replica that is not in sync. */
    boolean allowsLoss;

    private final String name;
    private final LocalSentinel self;
    private final FailoverDecisions decisions;

    FailoverStatus(String name, LocalSentinel self, FailoverDecisions decisions) {
        this.name = name;
        this.self = self;
        this.decisions = decisions;
    }

    boolean isInProgress() {
        return isForced() || decisions.about(name).isOpen();
    }

    /** Whether this sentinel has been carrying out the failover of that epoch. */
    boolean led(long epoch) {
        return seen.epoch() == epoch && seen.leader().equals(self.id);
    }

    /** Asks for a failover although the primary may be up. */
    void force(String client, boolean evenWithLoss) {
        forcedBy = client;
        allowsLoss = evenWithLoss;
        forced = Clock.now();
    }

    boolean isForced() {
        return Clock.since(forced) < FORCE_MILLIS;
    }
}
