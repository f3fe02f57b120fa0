package io.mortise.persistence;

import io.mortise.spi.SystemServer;
import io.mortise.spi.snapshot.Snapshot;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs RDB saves and AOF rewrites: one at a time in the background, or synchronously for a caller that holds the gate.
 *
 * <p>This object's monitor orders every change to which files are in effect. It is taken after the gate, and its holder
 * never waits for the gate. A job commits under the monitor, unless it was cancelled under the monitor. So a thread
 * that cancels a job need not wait for the job's thread, which may itself be waiting for the gate.
 */
final class JobRunner {
    private final SystemServer server;
    private final PersistenceSettings settings;
    private final InstantSource clock;
    private volatile @Nullable RunningJob running;

    JobRunner(SystemServer server, PersistenceSettings settings, InstantSource clock) {
        this.server = server;
        this.settings = settings;
        this.clock = clock;
    }

    boolean isIdle() {
        return running == null;
    }

    boolean isRunning(Job.Factory kind) {
        RunningJob run = running;
        return run != null && run.kind.equals(kind);
    }

    /**
     * Starts a job in the background, or returns false if a snapshot is in progress. Needs the gate, in an atomic unit
     * that has not written yet.
     */
    synchronized boolean start(Job.Factory kind) throws IOException {
        Set<Integer> leftOut = kind.toCheckpoint();
        Snapshot snapshot = isIdle() ? server.snapshots().begin(leftOut) : null;
        if (snapshot == null) {
            return false;
        }
        RunningJob run = new RunningJob(kind, new DatasetImage(server, settings, snapshot, leftOut, clock.millis()));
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

    /** Runs a job synchronously, after cancelling any background job of the same kind. Needs the gate. */
    synchronized void runNow(Job.Factory kind) throws IOException {
        cancel(kind);
        kind.history().began();
        Job job = kind.begin(new DatasetImage(server, settings, null, kind.toCheckpoint(), clock.millis()));
        try {
            job.write();
            job.commit();
        } catch (IOException | RuntimeException e) {
            IoAction.runQuietly("remove an unfinished file", job::abandon);
            throw e;
        }
        kind.history().succeeded();
    }

    /** Makes sure that no background job of the kind commits, and tells whether there was one. */
    synchronized boolean cancel(Job.Factory kind) {
        RunningJob run = running;
        if (run == null || !run.kind.equals(kind) || run.cancelled) {
            return false;
        }
        run.cancelled = true;
        run.image.cancel();
        return true;
    }

    /** Waits until no job runs, for at most this long; 0 means no limit. The caller must not hold the gate. */
    void awaitIdle(long millis) {
        RunningJob run = running;
        try {
            if (run != null) {
                run.thread.join(millis);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void commit(RunningJob run, Job job) throws IOException {
        if (run.cancelled) {
            throw new IOException("It was cancelled");
        }
        job.commit();
        run.kind.history().succeeded();
    }

    private synchronized void abandon(RunningJob run, Job job, Throwable cause) {
        IoAction.runQuietly("remove an unfinished file", job::abandon);
        if (!run.cancelled) {
            run.kind.history().failed(cause);
        }
    }

    private final class RunningJob {
        final Job.Factory kind;
        final DatasetImage image;
        final Thread thread = new Thread(this::run, "mortise-snapshot");

        @Nullable
        Job job;

        boolean cancelled;

        RunningJob(Job.Factory kind, DatasetImage image) {
            this.kind = kind;
            this.image = image;
        }

        private void run() {
            try {
                if (job != null) {
                    finish(job);
                }
            } finally {
                IoAction.runQuietly("end a snapshot", image::release);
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
