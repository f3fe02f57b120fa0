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
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connection to one replica. It sends some lines of the protocol, then a {@link Copy} if the replica needs one, and
 * then the stream. The kernel draws from it as the replica reads, so nothing is buffered for it alone.
 */
final class Downlink implements Feed {

    private static final Logger LOG = LoggerFactory.getLogger(Downlink.class);
    private static final int PIECE = 256 << 10;
    private static final long NONE = -1;

    final SystemSession session;
    final Address address;
    final String identity;

    private final Introduction introduction;
    private final Kind kind;
    private final ReplicationSettings settings;
    private final LongAdder sent;
    private final Consumer<Downlink> onEnd;
    private final Deque<Bytes> lines = new ArrayDeque<>();
    private volatile Runnable waker = () -> {};
    private volatile Stage stage = Stage.WAIT_BGSAVE;
    private volatile Backlog.@Nullable Reader reader;
    private volatile boolean gone;
    private volatile boolean unsaved;
    private volatile long acknowledged = NONE;
    private volatile long synced = NONE;
    private volatile long heardAt = Context.now();
    private @Nullable Copy copy;
    private byte[] piece = new byte[0];
    private long copied;

    Downlink(
            SystemSession session,
            boolean acknowledges,
            ReplicationSettings settings,
            LongAdder sent,
            Consumer<Downlink> onEnd) {
        this.session = session;
        this.introduction = new Introduction(session);
        this.address = introduction.address();
        this.identity = introduction.identity();
        this.kind = introduction.has(Introduction.RDB_ONLY) ? Kind.BACKUP : acknowledges ? Kind.PSYNC : Kind.SYNC;
        this.settings = settings;
        this.sent = sent;
        this.onEnd = onEnd;
    }

    /** Takes the connection over, within its own command. */
    void open() {
        session.attributes().merge("flags", "S", String::concat);
        session.setRole(ClientRole.REPLICA);
        waker = session.switchToFeed(this);
    }

    synchronized void resume(Backlog.Reader from, String id) {
        say(introduction.has("psync2") ? "+CONTINUE " + id : "+CONTINUE");
        reader = from;
        stage = Stage.ONLINE;
    }

    /** Needs the gate, under which the copy's snapshot has begun. */
    synchronized void beginCopy(Copy begun, @Nullable Backlog backlog) {
        if (gone) {
            begun.release();
            return;
        }
        copy = begun;
        if (kind != Kind.BACKUP) {
            reader = requireNonNull(backlog).readFrom(begun.place().offset());
        }
        if (kind == Kind.PSYNC) {
            say("+FULLRESYNC " + begun.place().id() + " " + begun.place().offset());
        }
    }

    @Override
    public synchronized Bytes next() {
        if (!lines.isEmpty()) {
            return lines.remove();
        }
        try {
            Bytes next = copy != null ? nextOf(copy) : nextOfStream();
            sent.add(next.length());
            return next;
        } catch (IOException e) {
            drop("its snapshot cannot be read: " + e);
            return Bytes.EMPTY;
        }
    }

    /** What is within the backlog's size would be kept anyway. */
    @Override
    public long pendingBytes() {
        return Math.max(0, unread() - settings.backlogSize.get());
    }

    @Override
    public void ended() {
        synchronized (this) {
            gone = true;
            endCopy();
            Optional.ofNullable(reader).ifPresent(Backlog.Reader::close);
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

    /** Called once a second. An empty line tells a replica that waits for its copy that the primary is alive. */
    void patrol() {
        long silence = Math.min(Context.now() - heardAt, System.currentTimeMillis() - session.lastActiveAt());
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

    /** Notes the offsets that the replica has applied and has synced, and tells whether they are its first. */
    boolean acknowledge(long applied, long syncedUpTo) {
        if (reader == null) {
            return false;
        }
        boolean first = acknowledged == NONE;
        acknowledged = Math.max(acknowledged, applied);
        synced = syncedUpTo;
        heardAt = Context.now();
        return first;
    }

    /** The offset up to which it has the stream, or -1 before it has said so. */
    long acknowledged() {
        return gone ? NONE : acknowledged;
    }

    /** The offset up to which its append-only file is synced, or -1. */
    long synced() {
        return gone ? NONE : synced;
    }

    long lagSeconds() {
        return Context.secondsSince(heardAt);
    }

    /** Whether the replica has said that its files do not hold its data yet. */
    boolean isUnsaved() {
        return unsaved;
    }

    void setUnsaved(boolean said) {
        unsaved = said;
    }

    boolean isGone() {
        return gone;
    }

    boolean isStreaming() {
        return stage == Stage.ONLINE && !gone;
    }

    /** Whether it is still connected, tells its offsets, and has not reached that one. */
    boolean hasYetToAcknowledge(long offset) {
        return kind == Kind.PSYNC && !gone && acknowledged < offset;
    }

    boolean wantsStream() {
        return kind != Kind.BACKUP;
    }

    boolean takesUnfinishedCopy() {
        return introduction.has("eof") && introduction.has(Introduction.NEWEST_RDB);
    }

    /** The bytes of the stream that have not been handed to the connection. */
    long unread() {
        Backlog.Reader stream = reader;
        return stream == null ? 0 : stream.unread();
    }

    /** Its line in {@code INFO}. */
    String describe() {
        return "ip=" + address.host() + ",port=" + address.port() + ",state="
                + stage.name().toLowerCase(Locale.ROOT) + ",offset=" + Math.max(0, acknowledged) + ",lag="
                + (isStreaming() ? lagSeconds() : 0);
    }

    private Bytes nextOf(Copy source) throws IOException {
        heardAt = Context.now();
        if (stage == Stage.WAIT_BGSAVE) {
            String header = source.header();
            if (header == null) {
                return Bytes.EMPTY;
            }
            stage = Stage.SEND_BULK;
            piece = new byte[PIECE];
            return Bytes.of(header + "\r\n");
        }
        boolean wasWhole = source.isWhole();
        int length = source.read(piece, copied);
        copied += length;
        if (length > 0 || !wasWhole) {
            return Bytes.wrap(piece, 0, length);
        }
        LOG.info("Sent a snapshot of {} bytes to {}", copied, address);
        endCopy();
        stage = Stage.ONLINE;
        if (kind == Kind.BACKUP) {
            session.close();
        }
        return nextOfStream();
    }

    private Bytes nextOfStream() {
        Backlog.Reader stream = reader;
        return stream == null ? Bytes.EMPTY : stream.next();
    }

    private void endCopy() {
        if (copy != null) {
            copy.release();
            copy = null;
            piece = new byte[0];
        }
    }

    private void say(String line) {
        lines.add(Bytes.of(line + "\r\n"));
        wake();
    }

    private enum Kind {
        PSYNC,
        /** It takes the stream, but knows no offsets. */
        SYNC,
        /** It wants only the snapshot. */
        BACKUP
    }

    /** Named as {@code INFO} shows them. */
    private enum Stage {
        WAIT_BGSAVE,
        SEND_BULK,
        ONLINE
    }
}
