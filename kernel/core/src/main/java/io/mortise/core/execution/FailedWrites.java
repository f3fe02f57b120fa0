package io.mortise.core.execution;

import io.mortise.api.Saving;
import io.mortise.core.journal.KernelJournal;
import io.mortise.core.session.BusyState;
import io.mortise.core.session.ClientSession;
import io.mortise.spi.SystemServer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What happens when a write cannot be finished, so that the data may differ from the journal. Safe on any thread. */
final class FailedWrites {

    private static final Logger LOG = LoggerFactory.getLogger(FailedWrites.class);

    private final KernelJournal journal;
    private final BusyState busy;
    private final SystemServer server;

    FailedWrites(KernelJournal journal, BusyState busy, SystemServer server) {
        this.journal = journal;
        this.busy = busy;
        this.server = server;
    }

    /**
     * Memory or the disk has run out in the midst of a change, or a file could not be read. With a journal, the server stops as if it had crashed just
     * before, and a restart brings back every acknowledged write.
     */
    void stoppedHalfway(ClientSession session, Throwable cause) {
        if (journal.isActive()) {
            abandon(session);
            server.shutDown(Saving.NEVER, true);
            LOG.error("A write could not be finished. The server stops without saving; its journal is whole", cause);
        } else {
            LOG.error("A write could not be finished, and may be partly done", cause);
        }
    }

    /** From now on nothing more is journalled, served or saved. */
    void abandon(ClientSession session) {
        journal.markDiverged();
        busy.beginPermanently();
        session.abort();
    }

    boolean hasAbandoned() {
        return journal.hasDiverged();
    }
}
