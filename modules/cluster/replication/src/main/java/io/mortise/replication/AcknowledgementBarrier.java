package io.mortise.replication;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.spi.journal.Journal;
import io.mortise.spi.journal.JournalSink;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a primary's replies until the required replicas have acknowledged the writes. It is attached to the
 * journal only while some replica is required.
 */
final class AcknowledgementBarrier implements JournalSink {

    private final Journal journal;
    private final ReplicationStream history;
    private final List<ReplicaLink> replicas;
    private Set<String> required = Set.of();
    private boolean leading = true;
    private @Nullable Subscription attachment;
    private volatile long safe;

    /** @param replicas a live view of the connected replicas */
    AcknowledgementBarrier(Journal journal, ReplicationStream history, List<ReplicaLink> replicas) {
        this.journal = journal;
        this.history = history;
        this.replicas = replicas;
    }

    @Override
    public void append(Bytes block, long end) {}

    @Override
    public long requestDurability(long position) {
        return safe;
    }

    synchronized void require(Set<String> identities) {
        required = Set.copyOf(identities);
        if (required.isEmpty()) {
            detach();
        } else if (leading && attachment == null) {
            history.record();
            safe = journal.position();
            attachment = journal.attach(this);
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
        if (attachment != null) {
            journal.dropRepliesAfter(safe);
            detach();
        }
    }

    /** Releases the replies that all the required replicas have acknowledged. */
    synchronized void review() {
        if (attachment == null) {
            return;
        }
        long lowest = Long.MAX_VALUE;
        for (String identity : required) {
            lowest = Math.min(lowest, acknowledgedBy(identity));
        }
        long position = lowest < 0 ? safe : history.positionAt(lowest);
        if (position > safe) {
            safe = position;
            journal.sinkAdvanced();
        }
    }

    private long acknowledgedBy(String identity) {
        long highest = -1;
        for (ReplicaLink replica : replicas) {
            highest = replica.identity.equals(identity) ? Math.max(highest, replica.acknowledged()) : highest;
        }
        return highest;
    }

    private void detach() {
        if (attachment != null) {
            attachment.close();
            attachment = null;
        }
    }
}
