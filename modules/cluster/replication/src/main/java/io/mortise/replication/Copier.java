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
 * Makes the snapshots for full syncs, on a thread that lives while a replica waits for one. All that wait when a
 * snapshot can begin, and want the same content, share it. Its state changes under the gate.
 */
final class Copier {

    private static final Logger LOG = LoggerFactory.getLogger(Copier.class);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Context context;
    private final History history;
    private final List<Downlink> waiting = new ArrayList<>();
    private volatile boolean running;
    private volatile boolean closed;
    private volatile @Nullable Thread thread;
    private volatile @Nullable Copy current;

    Copier(Context context, History history) {
        this.context = context;
        this.history = history;
    }

    /** Needs the gate. */
    void serve(Downlink replica) {
        waiting.add(replica);
        if (!running) {
            running = true;
            Thread started = new Thread(this::run, "mortise-sync");
            thread = started;
            started.start();
        }
    }

    /** Needs no lock held. */
    void close() {
        closed = true;
        Optional.ofNullable(current).ifPresent(Copy::cancel);
        Optional.ofNullable(thread).ifPresent(Context::join);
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
                waiting.removeIf(Downlink::isGone);
                running = !waiting.isEmpty() && !closed;
                more.set(running);
            });
        }
    }

    private void copy() throws IOException {
        FileChannel file = context.openScratchFile();
        context.underGate(() -> begin(file));
        Copy begun = current;
        if (begun == null) {
            Copy.discard(file);
            LockSupport.parkNanos(RETRY_NANOS); // A save or a rewrite has the one snapshot.
        } else {
            begun.write(context);
            current = null;
        }
    }

    private static SnapshotContent wantedBy(Downlink replica) {
        return new Introduction(replica.session).content();
    }

    private void begin(FileChannel file) {
        waiting.removeIf(Downlink::isGone);
        Backlog backlog = history.backlog();
        Snapshot snapshot = waiting.isEmpty() || closed
                ? null
                : context.server().snapshots().begin();
        if (snapshot != null) {
            SnapshotContent content = wantedBy(waiting.get(0));
            List<Downlink> receivers = waiting.stream()
                    .filter(replica -> wantedBy(replica) == content)
                    .toList();
            Copy copy = new Copy(file, snapshot, content, history.placeForSnapshot(), receivers);
            current = copy;
            receivers.forEach(replica -> replica.beginCopy(copy, backlog));
            waiting.removeAll(receivers);
        }
    }
}
