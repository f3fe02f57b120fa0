package io.mortise.replication;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.replication.service.Replication.Address;
import io.mortise.spi.session.ClientRole;
import io.mortise.spi.session.Feed;
import io.mortise.spi.session.SystemSession;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A primary's connection to one replica. It sends the handshake replies, then a {@link FullSyncFile} if the replica
 * needs a full sync, and then the replication stream. The kernel pulls the bytes as the replica reads them, so there is
 * no buffer for each replica.
 */
final class ReplicaLink implements Feed {

    private static final Logger LOG = LoggerFactory.getLogger(ReplicaLink.class);
    private static final int CHUNK = 256 << 10;
    private static final long NONE = -1;

    final SystemSession session;
    final Address address;
    final String identity;

    private final ReplconfOptions replconf;
    private final Kind kind;
    private final ReplicationSettings settings;
    private final LongAdder sent;
    private final Consumer<ReplicaLink> onEnd;
    private final Deque<Bytes> lines = new ArrayDeque<>();
    private volatile Runnable waker = () -> {};
    private volatile Stage stage = Stage.WAIT_BGSAVE;
    private volatile ReplicationBacklog.@Nullable Reader reader;
    private volatile boolean gone;
    private volatile Set<AckFlag> flags = Set.of();
    private volatile long acknowledged = NONE;
    private volatile long synced = NONE;
    private volatile long lastReceivedAt = ReplicationContext.now();
    private @Nullable FullSyncFile copy;
    private byte[] chunk = new byte[0];
    private long copied;

    ReplicaLink(
            SystemSession session,
            boolean acknowledges,
            ReplicationSettings settings,
            LongAdder sent,
            Consumer<ReplicaLink> onEnd) {
        this.session = session;
        this.replconf = new ReplconfOptions(session);
        this.address = replconf.address();
        this.identity = replconf.identity();
        this.kind = replconf.has(ReplconfOptions.RDB_ONLY) ? Kind.BACKUP : acknowledges ? Kind.PSYNC : Kind.SYNC;
        this.settings = settings;
        this.sent = sent;
        this.onEnd = onEnd;
    }

    /** Takes over the connection. Called from the replica's {@code PSYNC} or {@code SYNC}. */
    void open() {
        session.attributes().merge("flags", "S", String::concat);
        session.setRole(ClientRole.REPLICA);
        waker = session.switchToFeed(this);
    }

    synchronized void resume(ReplicationBacklog.Reader from, String id) {
        sendLine(replconf.has("psync2") ? "+CONTINUE " + id : "+CONTINUE");
        reader = from;
        stage = Stage.ONLINE;
    }

    /** Called under the gate, in the same step that began the snapshot. */
    synchronized void beginFullSync(FullSyncFile begun, @Nullable ReplicationBacklog backlog) {
        if (gone) {
            begun.release();
            return;
        }
        copy = begun;
        if (kind != Kind.BACKUP) {
            reader = requireNonNull(backlog).readFrom(begun.syncPoint().offset());
        }
        if (kind == Kind.PSYNC) {
            sendLine("+FULLRESYNC " + begun.syncPoint().id() + " "
                    + begun.syncPoint().offset());
        }
    }

    @Override
    public synchronized Bytes next() {
        if (!lines.isEmpty()) {
            return lines.remove();
        }
        try {
            Bytes next = copy != null ? nextOfRdb(copy) : nextOfStream();
            sent.add(next.length());
            return next;
        } catch (IOException e) {
            drop("its snapshot cannot be read: " + e);
            return Bytes.EMPTY;
        }
    }

    /** Only the bytes beyond the backlog's size count, because the rest would be kept anyway. */
    @Override
    public long pendingBytes() {
        return Math.max(0, unread() - settings.backlogSize.get());
    }

    @Override
    public void ended() {
        synchronized (this) {
            gone = true;
            endFullSync();
            Optional.ofNullable(reader).ifPresent(ReplicationBacklog.Reader::close);
        }
        onEnd.accept(this);
    }

    void wake() {
        waker.run();
    }

    void drop(String reason) {
        if (!gone) {
            gone = true;
            LOG.info("Disconnecting replica {}: {}", address, reason);
            session.abort();
        }
    }

    /**
     * Called once a second. Sends a newline to a replica that waits for its RDB file, and drops one that has timed out.
     */
    void checkLiveness() {
        long silence = Math.min(
                ReplicationContext.now() - lastReceivedAt, System.currentTimeMillis() - session.lastActiveAt());
        synchronized (this) {
            if (stage == Stage.WAIT_BGSAVE) {
                lines.add(Bytes.of("\n"));
                return;
            }
        }
        if (silence > settings.timeoutMillis() && (kind == Kind.PSYNC || stage == Stage.SEND_BULK)) {
            drop("it has been silent for longer than repl-timeout");
        }
    }

    /**
     * Records the offsets that the replica has applied and fsynced. Returns whether this is its first acknowledgement.
     */
    boolean acknowledge(long applied, long syncedUpTo) {
        if (reader == null) {
            return false;
        }
        boolean first = acknowledged == NONE;
        acknowledged = Math.max(acknowledged, applied);
        synced = syncedUpTo;
        lastReceivedAt = ReplicationContext.now();
        return first;
    }

    /** The offset that the replica has acknowledged, or -1 if there is none or the replica is gone. */
    long acknowledged() {
        return gone ? NONE : acknowledged;
    }

    /** The offset up to which the replica's AOF is fsynced, or -1. */
    long synced() {
        return gone ? NONE : synced;
    }

    long lagSeconds() {
        return ReplicationContext.secondsSince(lastReceivedAt);
    }

    /** Whether the replica's last acknowledgement had the flag. */
    boolean reports(AckFlag flag) {
        return flags.contains(flag);
    }

    void setFlags(Set<AckFlag> reported) {
        flags = reported;
    }

    /** Whether the replica has learned from this link's handshake that the primary has no in-sync set any more. */
    boolean knowsOfRelease() {
        return replconf.has(ReplconfOptions.TOLD_RELEASED) && acknowledged() >= 0;
    }

    boolean isGone() {
        return gone;
    }

    boolean isStreaming() {
        return stage == Stage.ONLINE && !gone;
    }

    /** Whether the replica is connected, sends acknowledgements, and has not reached the offset. */
    boolean hasYetToAcknowledge(long offset) {
        return kind == Kind.PSYNC && !gone && acknowledged < offset;
    }

    boolean wantsStream() {
        return kind != Kind.BACKUP;
    }

    boolean acceptsEofMark() {
        return replconf.has("eof") && replconf.has(ReplconfOptions.NEWEST_RDB);
    }

    /** The bytes of the stream that have not been handed to the connection. */
    long unread() {
        ReplicationBacklog.Reader stream = reader;
        return stream == null ? 0 : stream.unread();
    }

    /** The replica's line in {@code INFO}. */
    String describe() {
        return "ip=" + address.host() + ",port=" + address.port() + ",state="
                + stage.name().toLowerCase(Locale.ROOT) + ",offset=" + Math.max(0, acknowledged) + ",lag="
                + (isStreaming() ? lagSeconds() : 0);
    }

    private Bytes nextOfRdb(FullSyncFile source) throws IOException {
        lastReceivedAt = ReplicationContext.now();
        if (stage == Stage.WAIT_BGSAVE) {
            String header = source.header();
            if (header == null) {
                return Bytes.EMPTY;
            }
            stage = Stage.SEND_BULK;
            chunk = new byte[CHUNK];
            return Bytes.of(header + "\r\n");
        }
        boolean wasWhole = source.isWhole();
        int length = source.read(chunk, copied);
        copied += length;
        if (length > 0 || !wasWhole) {
            return Bytes.wrap(chunk, 0, length);
        }
        LOG.info("Sent a snapshot of {} bytes to {}", copied, address);
        endFullSync();
        stage = Stage.ONLINE;
        if (kind == Kind.BACKUP) {
            session.close();
        }
        return nextOfStream();
    }

    private Bytes nextOfStream() {
        ReplicationBacklog.Reader stream = reader;
        return stream == null ? Bytes.EMPTY : stream.next();
    }

    private void endFullSync() {
        if (copy != null) {
            copy.release();
            copy = null;
            chunk = new byte[0];
        }
    }

    private void sendLine(String line) {
        lines.add(Bytes.of(line + "\r\n"));
        wake();
    }

    private enum Kind {
        PSYNC,
        /** The replica receives the stream, but sends no acknowledgements. */
        SYNC,
        /** The client wants only the RDB file. */
        BACKUP
    }

    /** Named as {@code INFO} shows them. */
    private enum Stage {
        WAIT_BGSAVE,
        SEND_BULK,
        ONLINE
    }
}
