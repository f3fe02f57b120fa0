package io.mortise.core.keyspace;

import io.mortise.api.Subscription;
import java.util.concurrent.atomic.AtomicInteger;

/** While expiry is suspended, as on a replica, expired keys are hidden but not deleted, and nothing is evicted. */
public final class ExpirySuspension {

    private final AtomicInteger suspensions = new AtomicInteger();

    /** Suspends expiry until the subscription is closed, which must happen at most once. */
    public Subscription suspend() {
        suspensions.incrementAndGet();
        return suspensions::decrementAndGet;
    }

    public boolean isActive() {
        return suspensions.get() > 0;
    }

    /** The time by which the background sweep judges expiry. */
    public long sweepTime(long now) {
        return isActive() ? 0 : now;
    }
}
