package io.mortise.core.dispatch;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Protocol;
import io.mortise.api.session.Feed;
import io.mortise.api.session.Message;
import io.mortise.api.session.Session;
import io.mortise.core.front.Link;
import io.mortise.core.table.Route;
import io.mortise.core.wire.RespWriter;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The state of one client. */
final class ClientSession implements Session {

    private final Dispatch dispatch;
    private final @Nullable Link link;
    private final Consumer<Bytes> mailbox;
    private final Runnable closer;
    private final long id;
    private final long createdAt;
    private final Map<String, String> attributes = new ConcurrentHashMap<>();
    private final QueuedTransaction transaction;

    private int database;
    private volatile Protocol protocol = Protocol.RESP2;
    private volatile boolean subscriber;
    private boolean touching = true;
    private volatile long inputBytes;
    private volatile long heldBytes;
    private volatile boolean restricted;
    private long lastActiveAt;
    private @Nullable String lastCommand;
    private long requestNumber;
    private boolean silent;
    private int repliesToSkip;

    /** How many replies, that to {@code ASKING} included, it lasts for. Those within a transaction do not count. */
    private int repliesAsking;

    /** What last held up the request that has yet to reply, if anything has. */
    private volatile @Nullable Suspension blocked;

    private long writtenUpTo;
    private volatile boolean closing;
    private volatile boolean replyUnderWay;
    private volatile boolean seesData;
    private volatile @Nullable Tap tap;
    private String enlistedRemote = "";
    private String enlistedLocal = "";

    /** A worker's session has no link. The closer has the connection closed on its own thread. */
    ClientSession(Dispatch dispatch, @Nullable Link link, Consumer<Bytes> mailbox, Runnable closer) {
        this.dispatch = dispatch;
        this.link = link;
        this.mailbox = mailbox;
        this.closer = closer;
        this.id = dispatch.sessions.nextId();
        this.createdAt = dispatch.databases.clock().millis();
        this.lastActiveAt = createdAt;
        this.transaction = new QueuedTransaction(dispatch.databases, dispatch.busy);
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public String remoteAddress() {
        return link == null ? enlistedRemote : link.remoteAddress();
    }

    @Override
    public String localAddress() {
        return link == null ? enlistedLocal : link.localAddress();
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
    public int descriptor() {
        return link == null ? -1 : link.descriptor();
    }

    @Override
    public long pendingInput() {
        return Math.max(0, inputBytes - transaction.weight());
    }

    @Override
    public long pendingOutput() {
        Tap diverted = tap;
        return (link == null ? 0 : link.pendingOutput()) + (diverted == null ? 0 : diverted.waiting());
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
        database = Objects.checkIndex(index, dispatch.databases.count());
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
    public void setRestricted(boolean tight) {
        restricted = tight;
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
        Suspension command = blocked;
        return command != null && command.isWaiting();
    }

    @Override
    public boolean unblock(@Nullable String error) {
        Suspension command = blocked;
        return command != null && command.interrupt(error);
    }

    @Override
    public void send(Message message) {
        if (!closing) {
            noteSightOfData();
            mailbox.accept(message.encoded(protocol));
        }
    }

    @Override
    public Runnable divert(Feed feed) {
        Tap opened = new Tap(feed, () -> mailbox.accept(Bytes.EMPTY));
        tap = opened;
        setReplyMode(ReplyMode.OFF);
        return opened::wake;
    }

    @Override
    public void reset() {
        transaction.end();
        dispatch.sessions.forget(this);
        database = 0;
        subscriber = false;
        touching = true;
        setProtocol(Protocol.RESP2);
        setReplyMode(ReplyMode.ON);
    }

    @Override
    public void close() {
        closing = true;
        cancelWait();
        dispatch.sessions.remove(this);
        closer.run();
    }

    @Override
    public void abort() {
        close();
        if (link != null) {
            link.abort();
        }
    }

    /** Whether another thread has served its blocked command, whose reply no message may overtake. */
    boolean isReplyUnderWay() {
        return replyUnderWay;
    }

    void setReplyUnderWay(boolean underWay) {
        replyUnderWay = underWay;
    }

    @Override
    public boolean isRestricted() {
        return restricted;
    }

    /** Whether a bundle has given it that letter in {@code CLIENT LIST}. */
    boolean hasFlag(char letter) {
        return attributes.getOrDefault("flags", "").indexOf(letter) >= 0;
    }

    /** About what its requests that have not run took at the end of its last turn. */
    long inputBytes() {
        return inputBytes;
    }

    void setInputBytes(long bytes) {
        inputBytes = bytes;
    }

    /** The bytes of output that wait for the journal. */
    long heldBytes() {
        return heldBytes;
    }

    void setHeldBytes(long bytes) {
        heldBytes = bytes;
    }

    long heapBytes() {
        return inputBytes + heldBytes;
    }

    boolean isClosing() {
        return closing;
    }

    /** Whether a request for the route goes into the transaction rather than runs. */
    boolean queues(Route route) {
        return transaction.isOpen() && !route.command().has(Flag.UNQUEUED);
    }

    void noteActivity() {
        lastActiveAt = Math.max(createdAt, dispatch.databases.coarseNow());
    }

    @SuppressWarnings("ReferenceEquality") // A needless store of a reference costs a write barrier.
    void noteCommand(Command command) {
        if (lastCommand != command.name()) {
            lastCommand = command.name();
            if (!seesData && mayShowData(command)) {
                noteSightOfData();
            }
        }
    }

    /** Whether it has ever run a command, or got a message, that could tell of a write. A handshake does not. */
    boolean seesData() {
        return seesData;
    }

    void noteSightOfData() {
        if (!seesData) {
            seesData = true;
        }
    }

    private static boolean mayShowData(Command command) {
        return !(command.has(Flag.STALE) || command.family().equals(Family.CONNECTION))
                || command.has(Flag.WRITE)
                || command.has(Flag.UNQUEUED)
                || !command.keySpecs().isEmpty();
    }

    /** Where its output comes from, once it has been {@linkplain #divert diverted}. */
    @Nullable
    Tap tap() {
        return tap;
    }

    boolean isDiverted() {
        return tap != null;
    }

    /** Lists a worker's session among the clients. */
    void enlist(String remoteAddress, String localAddress) {
        enlistedRemote = remoteAddress;
        enlistedLocal = localAddress;
        dispatch.sessions.add(this);
    }

    boolean isEnlisted() {
        return !enlistedRemote.isEmpty();
    }

    /** A request is about to be tried, perhaps not for the first time. */
    void noteAttempt() {
        if (blocked == null && !transaction.isOpen()) {
            requestNumber++;
        }
    }

    /** Ends a request, and takes back its reply, from {@code start} on, if the client has asked not to get it. */
    void replied(RespWriter out, int start) {
        if (blocked != null) {
            blocked = null;
        }
        if (repliesAsking > 0 && !transaction.isOpen()) {
            repliesAsking--;
        }
        if (silent || repliesToSkip > 0) {
            repliesToSkip = Math.max(0, repliesToSkip - 1);
            if (!out.hasPushSince(start)) {
                out.rewind(start);
            }
        }
    }

    void noteAsking() {
        repliesAsking = 2;
    }

    boolean isAsking() {
        return repliesAsking > 0;
    }

    @Nullable
    Suspension suspension() {
        return blocked;
    }

    @Override
    public boolean isWorker() {
        return link == null;
    }

    /** Notes the end of a block that the session has appended to the journal; 0 is none. */
    void noteWrite(long position) {
        writtenUpTo = Math.max(writtenUpTo, position);
    }

    void suspend(Suspension suspension) {
        blocked = suspension;
        if (closing) {
            suspension.cancel();
        }
    }

    /** Ends a blocked command with no reply, and tells whether there was one. */
    boolean cancelWait() {
        Suspension command = blocked;
        return command != null && command.cancel();
    }

    /** Releases everything, once the last command has run. */
    void end() {
        closing = true;
        cancelWait();
        transaction.end();
        dispatch.sessions.remove(this);
        dispatch.sessions.forget(this);
        Tap diverted = tap;
        if (diverted != null) {
            diverted.close();
        }
    }
}
