package io.mortise.replication;

import io.mortise.spi.snapshot.Snapshot;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the snapshots for full syncs, on a thread that runs while any replica waits for one. The replicas that are
 * waiting when a snapshot begins share it, if they want the same content in the same format. The state changes only under the gate.
 */
final class FullSyncScheduler {

    private static final Logger LOG = LoggerFactory.getLogger(FullSyncScheduler.class);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final ReplicationContext context;
    private final ReplicationStream history;
    private final List<ReplicaLink> waiting = new ArrayList<>();
    private volatile boolean running;
    private volatile boolean closed;
    private volatile @Nullable Thread thread;
    private volatile @Nullable FullSyncFile current;

    FullSyncScheduler(ReplicationContext context, ReplicationStream history) {
        this.context = context;
        this.history = history;
    }

    /** Needs the gate. */
    void serve(ReplicaLink replica) {
        waiting.add(replica);
        if (!running) {
            running = true;
            Thread started = new Thread(this::run, "mortise-sync");
            thread = started;
            started.start();
        }
    }

    /** The caller must hold no lock. */
    void close() {
        closed = true;
        Optional.ofNullable(current).ifPresent(FullSyncFile::cancel);
        Optional.ofNullable(thread).ifPresent(ReplicationContext::join);
    }

    private void run() {
        AtomicBoolean more = new AtomicBoolean(true);
        while (more.get()) {
            try {
                copy();
            } catch (IOException e) {
                LOG.error("A full sync needs a file in the data folder: {}", e.toString());
                context.underGate(() -> waiting.forEach(replica -> replica.drop("its snapshot failed")));
            }
            context.underGate(() -> {
                waiting.removeIf(ReplicaLink::isGone);
                running = !waiting.isEmpty() && !closed;
                more.set(running);
            });
        }
    }

    private void copy() throws IOException {
        FileChannel file = context.openTemporaryFile();
        context.underGate(() -> begin(file));
        FullSyncFile begun = current;
        if (begun == null) {
            FullSyncFile.discard(file);
            LockSupport.parkNanos(RETRY_NANOS); // A save or a rewrite has the one snapshot.
        } else {
            begun.write(context);
            current = null;
        }
    }

    private static SnapshotContent wantedBy(ReplicaLink replica) {
        return new ReplconfOptions(replica.session).content();
    }

    private void begin(FileChannel file) {
        waiting.removeIf(ReplicaLink::isGone);
        ReplicationBacklog backlog = history.backlog();
        Snapshot snapshot = waiting.isEmpty() || closed
                ? null
                : context.server().snapshots().begin();
        if (snapshot != null) {
            SnapshotContent content = wantedBy(waiting.get(0));
            List<ReplicaLink> receivers = waiting.stream()
                    .filter(replica -> wantedBy(replica) == content
                            && FullSyncFile.needsValkeyFormat(replica)
                                    == FullSyncFile.needsValkeyFormat(waiting.get(0)))
                    .toList();
            FullSyncFile copy = new FullSyncFile(file, snapshot, content, history.syncPointForSnapshot(), receivers);
            current = copy;
            receivers.forEach(replica -> replica.beginFullSync(copy, backlog));
            waiting.removeAll(receivers);
        }
    }
}
