package io.mortise.replication;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.spi.journal.Journal;
import io.mortise.spi.journal.JournalSink;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds a primary's replies until certain replicas have acknowledged. It is a sink of the journal only while it names any. */
final class Quorum implements JournalSink {

    private final Journal journal;
    private final History history;
    private final List<Downlink> replicas;
    private Set<String> required = Set.of();
    private boolean leading = true;
    private @Nullable Subscription attachment;
    private volatile long safe;

    /** The list is a live one. */
    Quorum(Journal journal, History history, List<Downlink> replicas) {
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
            letGo();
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

    /** The writes that are not acknowledged may never reach the next primary, so no client may hear of them. */
    synchronized void stepDown() {
        leading = false;
        required = Set.of();
        if (attachment != null) {
            journal.dropRepliesAfter(safe);
            letGo();
        }
    }

    /** Releases the replies that all the required replicas have acknowledged. */
    synchronized void review() {
        if (attachment == null) {
            return;
        }
        long least = Long.MAX_VALUE;
        for (String identity : required) {
            least = Math.min(least, acknowledgedBy(identity));
        }
        long position = least < 0 ? safe : history.positionAt(least);
        if (position > safe) {
            safe = position;
            journal.sinkAdvanced();
        }
    }

    private long acknowledgedBy(String identity) {
        long most = -1;
        for (Downlink replica : replicas) {
            most = replica.identity.equals(identity) ? Math.max(most, replica.acknowledged()) : most;
        }
        return most;
    }

    private void letGo() {
        if (attachment != null) {
            attachment.close();
            attachment = null;
        }
    }
}
