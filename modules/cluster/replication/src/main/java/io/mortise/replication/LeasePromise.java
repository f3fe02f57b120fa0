package io.mortise.replication;

/**
 * A replica's side of its primary's {@link PrimaryLease}: the promise to take no writes as a primary before a certain
 * time. Each request for a lease replaces the last promise.
 */
final class LeasePromise {

    private volatile long until = ReplicationContext.now();

    /** Called before the request is acknowledged. */
    void make(long millis) {
        until = ReplicationContext.now() + Math.min(millis, PrimaryLease.LONGEST_MILLIS);
    }

    long remainingMillis() {
        return Math.max(0, until - ReplicationContext.now());
    }
}
