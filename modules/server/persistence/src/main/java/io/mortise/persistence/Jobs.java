package io.mortise.persistence;

import io.mortise.spi.SystemServer;
import io.mortise.spi.snapshot.Snapshot;
import java.io.IOException;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * Runs saves and rewrites: one at a time in the background, or at once for a caller that has the gate.
 *
 * <p>This monitor orders all that changes which files are in force. It is taken after the gate, and whoever has it never
 * waits for the gate. A job commits under it, unless it has been cancelled under it, so whoever cancels need not wait for
 * the job's thread, which may itself be waiting for the gate.
 */
final class Jobs {
    private final SystemServer server;
    private final PersistenceSettings settings;
    private final InstantSource clock;
    private volatile @Nullable Run running;

    Jobs(SystemServer server, PersistenceSettings settings, InstantSource clock) {
        this.server = server;
        this.settings = settings;
        this.clock = clock;
    }

    boolean isIdle() {
        return running == null;
    }

    boolean isRunning(Job.Kind kind) {
        Run run = running;
        return run != null && run.kind.equals(kind);
    }

    /**
     * Begins a job in the background, and tells whether it could: not while a snapshot is under way. Needs the gate, in
     * a step that has not written.
     */
    synchronized boolean start(Job.Kind kind) throws IOException {
        Snapshot snapshot = isIdle() ? server.snapshots().begin() : null;
        if (snapshot == null) {
            return false;
        }
        Run run = new Run(kind, new Image(server, settings, snapshot, clock.millis()));
        running = run;
        kind.history().began();
        try {
            run.job = kind.begin(run.image);
            return true;
        } catch (IOException | RuntimeException e) {
            kind.history().failed(e);
            throw e;
        } finally {
            run.thread.start();
        }
    }

    /** Does a whole job now, in place of any of its kind in the background. Needs the gate. */
    synchronized void runNow(Job.Kind kind) throws IOException {
        cancel(kind);
        kind.history().began();
        Job job = kind.begin(new Image(server, settings, null, clock.millis()));
        try {
            job.write();
            job.commit();
        } catch (IOException | RuntimeException e) {
            Action.tidily("remove an unfinished file", job::abandon);
            throw e;
        }
        kind.history().succeeded();
    }

    /** Makes sure that no background job of the kind commits, and tells whether there was one. */
    synchronized boolean cancel(Job.Kind kind) {
        Run run = running;
        if (run == null || !run.kind.equals(kind) || run.cancelled) {
            return false;
        }
        run.cancelled = true;
        run.image.cancel();
        return true;
    }

    /** Waits for at most that long, or with 0 for good, until no job runs. Not for a thread that has the gate. */
    void awaitIdle(long millis) {
        Run run = running;
        try {
            if (run != null) {
                run.thread.join(millis);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void commit(Run run, Job job) throws IOException {
        if (run.cancelled) {
            throw new IOException("It was cancelled");
        }
        job.commit();
        run.kind.history().succeeded();
    }

    private synchronized void abandon(Run run, Job job, Throwable cause) {
        Action.tidily("remove an unfinished file", job::abandon);
        if (!run.cancelled) {
            run.kind.history().failed(cause);
        }
    }

    private final class Run {
        final Job.Kind kind;
        final Image image;
        final Thread thread = new Thread(this::run, "mortise-snapshot");

        @Nullable
        Job job;

        boolean cancelled;

        Run(Job.Kind kind, Image image) {
            this.kind = kind;
            this.image = image;
        }

        private void run() {
            try {
                if (job != null) {
                    finish(job);
                }
            } finally {
                Action.tidily("end a snapshot", image::release);
                running = null;
            }
        }

        private void finish(Job begun) {
            try {
                begun.write();
                commit(this, begun);
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                abandon(this, begun, e);
            }
        }
    }
}
