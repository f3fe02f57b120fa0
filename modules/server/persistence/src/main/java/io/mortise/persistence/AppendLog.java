package io.mortise.persistence;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.persistence.aof.Timestamp;
import io.mortise.spi.SystemServer;
import io.mortise.spi.journal.Journal;
import io.mortise.spi.journal.JournalSink;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The journal's sink, which appends to the last of the AOFs. An I/O thread does the one write for its turn
 * itself; syncs are left to a thread of this log's, and each covers all that has come since the last.
 *
 * <p>A failed write is retried until it works. A failed sync cannot be: the operating system may have dropped the pages
 * and would report success. So the file is given up, and nothing more is acknowledged until a rewrite has replaced it
 * from memory. In both cases writes are refused meanwhile.
 *
 * <p>The locks are taken in the order {@code syncing}, {@code writing}; changing the file takes both.
 */
final class AppendLog implements JournalSink, Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(AppendLog.class);
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long SYNC_NANOS = TimeUnit.SECONDS.toNanos(1) - PAUSE_NANOS;

    private final Journal journal;
    private final Supplier<SyncPolicy> policy;
    /** Gives the present second, or {@link Timestamp#NONE} if times are not recorded. */
    private final LongSupplier timestamps;

    private final Runnable onSync;
    private final AofBuffer aofBuffer;
    private final SwitchableGuard writeGuard;
    private final Object syncing = new Object();
    private final Object writing = new Object();
    private final Thread thread = new Thread(this::run, "mortise-aof");
    private final AtomicLong wanted = new AtomicLong();
    private @Nullable Subscription attachment;
    private OpenFile file;
    private long lastTimestamp = Timestamp.NONE;
    private volatile long written;
    private volatile long synced;
    private volatile LogState state = LogState.HEALTHY;
    private volatile @Nullable IOException failure;
    private volatile boolean closed;

    /** A log that goes on from the end of a file of that size, which is synced. */
    AppendLog(
            SystemServer server,
            OpenFile file,
            long size,
            Supplier<SyncPolicy> policy,
            LongSupplier timestamps,
            Runnable onSync) {
        this.journal = server.journal();
        this.file = file;
        this.policy = policy;
        this.timestamps = timestamps;
        this.onSync = onSync;
        this.written = journal.position();
        this.synced = journal.position();
        this.aofBuffer = new AofBuffer(journal.position(), size);
        this.writeGuard = SwitchableGuard.againstWrites(server, this::refusal);
    }

    /** Begins to follow the journal. No write may have run since the log was made. */
    void attach() {
        attachment = journal.attach(this);
        thread.start();
    }

    @Override
    public void append(Bytes block, long end) {
        long now = timestamps.getAsLong();
        if (now > lastTimestamp) {
            lastTimestamp = now;
            aofBuffer.add(Timestamp.of(now), aofBuffer.end());
        }
        aofBuffer.add(block, end);
    }

    @Override
    public long requestDurability(long position) {
        if (policy.get() == SyncPolicy.ALWAYS) {
            syncSoon(position);
            return synced;
        }
        if (written < position && failure == null) {
            write();
        }
        return written;
    }

    @Override
    public boolean isStalled() {
        return failure != null;
    }

    /** Whether a sync has failed, and no rewrite has made up for that. */
    boolean isGivenUp() {
        return state != LogState.HEALTHY;
    }

    /** The journal's position up to which a crash of the machine loses nothing. */
    long synced() {
        return synced;
    }

    long unwrittenBytes() {
        return aofBuffer.end() - written;
    }

    long fileSize() {
        return aofBuffer.fileSize();
    }

    void syncSoon(long position) {
        if (synced < position && wanted.getAndAccumulate(position, Math::max) < position) {
            LockSupport.unpark(thread);
        }
    }

    /** Writes and syncs all that has been appended. */
    void sync() throws IOException {
        writeAndSync();
        IOException cause = failure;
        if (cause != null) {
            throw new IOException("The append-only file cannot be written: " + cause.getMessage(), cause);
        }
    }

    /**
     * Goes on in an empty file, while no write runs. What the old file lacks is dropped, so either that has been synced,
     * or a snapshot of this moment is to take its place; {@link #replaced()} says when it has.
     */
    void switchTo(OpenFile next) {
        synchronized (syncing) {
            synchronized (writing) {
                state = isGivenUp() ? LogState.BEING_REPLACED : LogState.HEALTHY;
                IoAction.runQuietly("close an append-only file", file::close);
                file = next;
                aofBuffer.restart();
                lastTimestamp = Timestamp.NONE;
                journal.resetSelectedDatabase();
            }
        }
    }

    /** The files that a start would load now end with the one last switched to. */
    void replaced() {
        synchronized (writing) {
            if (state == LogState.BEING_REPLACED) {
                state = LogState.HEALTHY;
            }
        }
        writeAndSync();
    }

    /** Syncs, and stops following the journal even if that fails. No write may be running. */
    @Override
    public void close() throws IOException {
        closed = true;
        LockSupport.unpark(thread);
        try {
            sync();
        } finally {
            synchronized (syncing) {
                synchronized (writing) {
                    state = LogState.GIVEN_UP;
                    requireNonNull(attachment).close();
                    writeGuard.setActive(false);
                    file.close();
                }
            }
        }
    }

    private void run() {
        long lastSync = System.nanoTime();
        while (!closed) {
            long safe = written;
            if (wanted.get() > synced || isSyncDue(System.nanoTime() - lastSync)) {
                lastSync = System.nanoTime();
                writeAndSync();
            } else {
                write(); // Expiry, and clients that want no reply, append without ever asking for it.
            }
            if (written > safe) {
                journal.sinkAdvanced();
            }
            if (wanted.get() <= synced || failure != null) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }

    private boolean isSyncDue(long sinceLast) {
        return switch (policy.get()) {
            case ALWAYS -> true;
            case EVERYSEC -> sinceLast >= SYNC_NANOS;
            case NO -> false;
        };
    }

    private void write() {
        synchronized (writing) {
            if (isGivenUp()) {
                return;
            }
            try {
                written = aofBuffer.writeTo(file);
                setFailure(null);
            } catch (IOException e) {
                setFailure(e);
            }
        }
    }

    private void writeAndSync() {
        synchronized (syncing) {
            write();
            long position = written;
            if (isGivenUp() || position == synced) {
                return;
            }
            try {
                file.sync();
                synced = position;
            } catch (IOException e) {
                giveUp(e);
            }
        }
        journal.sinkAdvanced();
        onSync.run();
    }

    private void giveUp(IOException cause) {
        synchronized (writing) {
            state = LogState.GIVEN_UP;
            setFailure(cause);
        }
    }

    private void setFailure(@Nullable IOException cause) {
        if (cause == null && failure == null) {
            return;
        }
        if (cause == null) {
            LOG.warn("The append-only file can be written again; writes are accepted");
        } else if (failure == null) {
            LOG.error("Writes are refused until the append-only file can be written: {}", cause.toString());
        }
        failure = cause;
        writeGuard.setActive(cause != null);
        journal.sinkAdvanced();
    }

    private @Nullable String refusal() {
        IOException cause = failure;
        return cause == null ? null : "MISCONF Errors writing to the AOF file: " + cause.getMessage();
    }

    private enum LogState {
        HEALTHY,
        GIVEN_UP,
        /** It has a new file, which counts for nothing until a manifest lists it. */
        BEING_REPLACED
    }
}
