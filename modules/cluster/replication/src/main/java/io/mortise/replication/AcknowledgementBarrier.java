package io.mortise.replication;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.spi.journal.Journal;
import io.mortise.spi.journal.JournalSink;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a primary's replies until the required replicas have acknowledged the writes, and while the primary lacks
 * their {@link PrimaryLease}. It is attached to the journal only while some replica is required.
 */
final class AcknowledgementBarrier implements JournalSink {

    private final Journal journal;
    private final ReplicationStream history;
    private final List<ReplicaLink> replicas;
    private final PrimaryLease lease;
    private volatile Set<String> required = Set.of();
    private boolean leading = true;
    private List<Subscription> attachments = List.of();
    private int leaseSuspensions;
    private volatile long safe;

    /** @param replicas a live view of the connected replicas */
    AcknowledgementBarrier(
            Journal journal, ReplicationStream history, List<ReplicaLink> replicas, LeasePromise promise) {
        this.journal = journal;
        this.history = history;
        this.replicas = replicas;
        this.lease = new PrimaryLease(history, promise);
    }

    @Override
    public void append(Bytes block, long end) {}

    @Override
    public long requestDurability(long position) {
        return safe;
    }

    Set<String> required() {
        return required;
    }

    synchronized void require(Set<String> identities, long timeoutMillis) {
        lease.fitInto(timeoutMillis);
        require(identities);
    }

    synchronized void require(Set<String> identities) {
        boolean grows = !required.containsAll(identities);
        required = Set.copyOf(identities);
        if (required.isEmpty()) {
            detach();
        } else if (leading && attachments.isEmpty()) {
            history.record();
            safe = journal.position();
            restartLease();
            attachments = List.of(journal.attach(this), journal.requireLease(lease::isHeld));
        } else if (grows) {
            restartLease();
        }
        review();
    }

    synchronized void lead() {
        leading = true;
        require(required);
    }

    /** Drops the held replies, because the unacknowledged writes may never reach the next primary. */
    synchronized void stepDown() {
        leading = false;
        required = Set.of();
        if (!attachments.isEmpty()) {
            journal.dropRepliesAfter(safe);
            detach();
        }
    }

    /** Releases the replies that all the required replicas have acknowledged. */
    synchronized void review() {
        if (attachments.isEmpty()) {
            return;
        }
        long lowest = lowestAcknowledged();
        long position = lowest < 0 ? safe : history.positionAt(lowest);
        if (lease.acknowledged(lowest) || position > safe) {
            safe = Math.max(safe, position);
            journal.sinkAdvanced();
        }
    }

    /** Whether every required replica has acknowledged the whole stream. */
    boolean isCaughtUp() {
        return lowestAcknowledged() >= history.offset();
    }

    /** Whether replies wait because some required replica has not answered for a whole lease. */
    synchronized boolean lacksLease() {
        return !attachments.isEmpty() && !lease.isHeld();
    }

    synchronized void renewLease() {
        if (!attachments.isEmpty() && leaseSuspensions == 0) {
            lease.renewIfDue();
        }
    }

    /**
     * Gives the lease back until the subscription is closed, or returns null if none is held. The caller holds the gate,
     * and lets no read run meanwhile. Close the subscription only once.
     */
    synchronized @Nullable Subscription suspendLease() {
        if (attachments.isEmpty() || !lease.isHeld()) {
            return null;
        }
        leaseSuspensions++;
        lease.giveBack();
        return this::resumeLease;
    }

    private synchronized void resumeLease() {
        leaseSuspensions--;
        if (!attachments.isEmpty()) {
            restartLease();
        }
    }

    private void restartLease() {
        if (leaseSuspensions == 0) {
            lease.restart();
        }
    }

    private long lowestAcknowledged() {
        long lowest = Long.MAX_VALUE;
        for (String identity : required) {
            lowest = Math.min(lowest, acknowledgedBy(identity));
        }
        return lowest;
    }

    private long acknowledgedBy(String identity) {
        long highest = -1;
        for (ReplicaLink replica : replicas) {
            highest = replica.identity.equals(identity) ? Math.max(highest, replica.acknowledged()) : highest;
        }
        return highest;
    }

    private void detach() {
        attachments.forEach(Subscription::close);
        attachments = List.of();
    }
}
