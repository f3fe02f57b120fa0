package io.mortise.core.session;

import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Wait;
import io.mortise.core.keyspace.ServerClock;
import io.mortise.protocol.RespWriter;
import io.mortise.spi.session.ClientRole;
import io.mortise.spi.session.Feed;
import io.mortise.spi.session.Message;
import io.mortise.spi.session.SystemSession;
import io.mortise.spi.session.SystemSession.ReplyMode;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The state of one client or worker. */
public final class ClientSession implements SystemSession {

    private final long id;
    private final boolean worker;
    private final SessionConnection connection;
    private final QueuedTransaction transaction;
    private final Mailbox mailbox;
    private final SessionRegistry registry;
    private final ServerClock clock;
    private final int databaseCount;
    private final long createdAt;
    private final Map<String, String> attributes = new ConcurrentHashMap<>();

    // What the client's commands have chosen.
    private int database;
    private volatile Protocol protocol = Protocol.RESP2;
    private volatile ClientRole role = ClientRole.NORMAL;
    private volatile boolean evictable = true;
    private volatile boolean subscriber;
    private volatile boolean restricted;
    private boolean touching = true;
    private boolean silent;
    private int repliesToSkip;
    private volatile @Nullable FeedReader feed;

    // What its requests have done.
    private long lastActiveAt;
    private @Nullable String lastCommand;
    private long requestNumber;
    private long writtenUpTo;
    private volatile boolean seesData;

    /** What last held up the request that has yet to reply, if anything has. */
    private volatile @Nullable Suspension suspension;

    /** What that request first blocked on. Its deadline stays in force when the request blocks again. */
    private @Nullable Wait firstWait;

    private @Nullable Continuation continuation;

    // What its connection holds for it.
    private volatile long inputBytes;
    private volatile long heldBytes;

    private volatile boolean registered;
    private volatile boolean closing;

    ClientSession(
            long id,
            boolean worker,
            SessionConnection connection,
            QueuedTransaction transaction,
            Mailbox mailbox,
            SessionRegistry registry,
            ServerClock clock,
            int databaseCount) {
        this.id = id;
        this.worker = worker;
        this.connection = connection;
        this.transaction = transaction;
        this.mailbox = mailbox;
        this.registry = registry;
        this.clock = clock;
        this.databaseCount = databaseCount;
        this.createdAt = clock.now();
        this.lastActiveAt = createdAt;
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public String remoteAddress() {
        return connection.remoteAddress();
    }

    @Override
    public String localAddress() {
        return connection.localAddress();
    }

    @Override
    public int descriptor() {
        return connection.descriptor();
    }

    @Override
    public long createdAt() {
        return createdAt;
    }

    @Override
    public long lastActiveAt() {
        return lastActiveAt;
    }

    @Override
    public @Nullable String lastCommand() {
        return lastCommand;
    }

    @Override
    public long requestNumber() {
        return requestNumber;
    }

    @Override
    public long pendingInput() {
        return Math.max(0, inputBytes - transaction.queuedBytes());
    }

    @Override
    public long pendingOutput() {
        FeedReader reader = feed;
        return connection.pendingOutput() + (reader == null ? 0 : reader.waiting());
    }

    @Override
    public Map<String, String> attributes() {
        return attributes;
    }

    @Override
    public int database() {
        return database;
    }

    @Override
    public void select(int index) {
        database = Objects.checkIndex(index, databaseCount);
    }

    @Override
    public Protocol protocol() {
        return protocol;
    }

    @Override
    public void setProtocol(Protocol chosen) {
        protocol = chosen;
    }

    @Override
    public ClientRole role() {
        return role;
    }

    @Override
    public void setRole(ClientRole chosen) {
        role = chosen;
    }

    @Override
    public boolean isEvictable() {
        return evictable;
    }

    @Override
    public void setEvictable(boolean mayBeEvicted) {
        evictable = mayBeEvicted;
    }

    @Override
    public QueuedTransaction transaction() {
        return transaction;
    }

    @Override
    public long writtenUpTo() {
        return writtenUpTo;
    }

    @Override
    public boolean isSubscriber() {
        return subscriber;
    }

    @Override
    public void setSubscriber(boolean subscribed) {
        subscriber = subscribed;
    }

    @Override
    public boolean isRestricted() {
        return restricted;
    }

    @Override
    public void setRestricted(boolean unauthenticated) {
        restricted = unauthenticated;
    }

    @Override
    public boolean isWorker() {
        return worker;
    }

    @Override
    public boolean isTouching() {
        return touching;
    }

    @Override
    public void setTouching(boolean touches) {
        touching = touches;
    }

    @Override
    public void setReplyMode(ReplyMode mode) {
        silent = mode == ReplyMode.OFF || (silent && mode == ReplyMode.SKIP);
        repliesToSkip = mode == ReplyMode.SKIP ? 2 : 0;
    }

    @Override
    public boolean isBlocked() {
        Suspension current = suspension;
        return current != null && current.isWaiting();
    }

    @Override
    public boolean unblock(@Nullable String error) {
        Suspension current = suspension;
        return current != null && current.interrupt(error);
    }

    @Override
    public void send(Message message) {
        if (!closing && !worker) {
            setSeesData();
            mailbox.post(message.encoded(protocol));
        }
    }

    @Override
    public Runnable switchToFeed(Feed source) {
        FeedReader reader = new FeedReader(source, connection);
        feed = reader;
        setReplyMode(ReplyMode.OFF);
        return reader::wake;
    }

    @Override
    public void reset() {
        transaction.end();
        registry.forget(this);
        database = 0;
        subscriber = false;
        touching = true;
        evictable = true;
        setProtocol(Protocol.RESP2);
        setReplyMode(ReplyMode.ON);
    }

    @Override
    public void close() {
        closing = true;
        cancelWait();
        registry.remove(this);
        connection.closeSoon();
    }

    @Override
    public void abort() {
        close();
        connection.abort();
    }

    /** Lists the session among the clients. A worker's session is listed only if its bundle asks for that. */
    public void register() {
        registered = true;
        registry.add(this);
    }

    public boolean isRegistered() {
        return registered;
    }

    public boolean isClosing() {
        return closing;
    }

    public Mailbox mailbox() {
        return mailbox;
    }

    /** Where its output comes from once it has been {@linkplain #switchToFeed switched to a feed}; otherwise null. */
    public @Nullable FeedReader feed() {
        return feed;
    }

    /** Whether the command goes into the transaction rather than runs. */
    public boolean queues(Command command) {
        return transaction.isOpen() && !command.has(Flag.UNQUEUED);
    }

    /** About what its requests that have not run, and its transaction, took at the end of its last turn. */
    public long inputBytes() {
        return inputBytes;
    }

    public void setInputBytes(long bytes) {
        inputBytes = bytes;
    }

    /** The bytes of output that wait for the journal. */
    public long heldBytes() {
        return heldBytes;
    }

    public void setHeldBytes(long bytes) {
        heldBytes = bytes;
    }

    public void markActive() {
        lastActiveAt = Math.max(createdAt, clock.coarseNow());
    }

    /** A request is about to be tried, perhaps not for the first time. */
    public void beginRequest() {
        if (suspension == null && !transaction.isOpen()) {
            requestNumber++;
        }
    }

    @SuppressWarnings("ReferenceEquality") // A needless store of a reference costs a write barrier.
    public void setLastCommand(Command command) {
        if (lastCommand != command.name()) {
            lastCommand = command.name();
            if (!seesData && mayShowData(command)) {
                seesData = true;
            }
        }
    }

    /** Ends a request, and takes back its reply, from {@code start} on, if the client has asked not to get it. */
    public void endRequest(RespWriter out, int start) {
        if (suspension != null) {
            suspension = null;
            firstWait = null;
            takeContinuation();
        }
        if (silent || repliesToSkip > 0) {
            repliesToSkip = Math.max(0, repliesToSkip - 1);
            if (!out.hasPushSince(start)) {
                out.rewind(start);
            }
        }
    }

    /** Whether it has ever run a command, or got a message, that could tell of a write. A handshake cannot. */
    public boolean seesData() {
        return seesData;
    }

    public void setSeesData() {
        if (!seesData) {
            seesData = true;
        }
    }

    /** Notes the end of a block that the session has appended to the journal. */
    public void wroteUpTo(long position) {
        writtenUpTo = Math.max(writtenUpTo, position);
    }

    public @Nullable Suspension suspension() {
        return suspension;
    }

    public void suspend(Suspension started) {
        suspension = started;
        if (closing) {
            started.cancel();
        }
    }

    /** Whether the current request has run before, and has blocked. */
    public boolean hasBlocked() {
        return firstWait != null;
    }

    /** What the current request waits for: what it first blocked on, or else this. */
    public Wait blockOn(Wait wanted) {
        if (firstWait == null) {
            firstWait = wanted;
        }
        return firstWait.retryingAt(wanted.retryAt());
    }

    /** The request has failed after it had asked to block. */
    public void forgetWait() {
        firstWait = null;
    }

    /** Whether the current request has awaited slow work, and still holds its keys. */
    public boolean hasContinuation() {
        return continuation != null;
    }

    public void setContinuation(Continuation next) {
        continuation = next;
    }

    /** Releases the keys that the current request holds, and returns what it has left to do, or null. */
    public @Nullable Continuation takeContinuation() {
        Continuation taken = continuation;
        if (taken != null) {
            continuation = null;
            taken.heldKeys().close();
        }
        return taken;
    }

    /** Ends a suspended request with no reply, and tells whether there was one. */
    public boolean cancelWait() {
        Suspension current = suspension;
        return current != null && current.cancel();
    }

    /** Releases everything, once the last command has run. */
    public void end() {
        closing = true;
        cancelWait();
        takeContinuation();
        transaction.end();
        registry.remove(this);
        registry.forget(this);
        FeedReader reader = feed;
        if (reader != null) {
            reader.close();
        }
    }

    private static boolean mayShowData(Command command) {
        return !(command.has(Flag.STALE) || command.family().equals(Family.CONNECTION))
                || command.has(Flag.WRITE)
                || command.has(Flag.UNQUEUED)
                || !command.keySpecs().isEmpty();
    }
}
