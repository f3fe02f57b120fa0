package io.mortise.replication;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.client.Request;
import io.mortise.spi.journal.Journal;
import io.mortise.spi.journal.JournalSink;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The replication stream that has produced the data: its id, its offset and its backlog. Two servers with the same id
 * and offset hold the same data.
 *
 * <p>A primary records the stream from the journal, but only once it has had a replica. A replica appends its primary's
 * bytes unchanged. A promoted server gives the stream a new id, because the old primary may have kept writing. It also
 * remembers the former id, and the offset up to which that id is valid.
 *
 * <p>Methods that change the id or the backlog need the gate. This object's monitor is taken after the journal's.
 */
final class ReplicationStream implements JournalSink {

    static final String NO_ID = "0".repeat(40);

    private static final Bytes PING = Bytes.of("*1\r\n$4\r\nping\r\n");
    private static final Bytes GETACK = Bytes.of("*3\r\n$8\r\nREPLCONF\r\n$6\r\nGETACK\r\n$1\r\n*\r\n");
    private static final Pattern BOOKMARK = Pattern.compile("(\\p{XDigit}{40}) (\\d{1,18}) (\\d{1,9})");

    private final ReplicationContext context;
    private final Journal journal;
    private final Runnable onGrowth;
    private volatile @Nullable ReplicationBacklog backlog;
    private volatile boolean leading = true;
    private @Nullable Subscription recording;
    private OffsetMapping mapping = new OffsetMapping(0, 0);
    private String id = "";
    private String formerId = NO_ID;
    private long formerUpTo = -1;
    private boolean idIsKnown;
    private long offsetWithoutBacklog;
    private long askedUpTo = -1;
    private int database;
    private int pauses;

    /** @param onGrowth sends the appended bytes to the replicas */
    ReplicationStream(ReplicationContext context, Runnable onGrowth) {
        this.context = context;
        this.journal = context.server().journal();
        this.onGrowth = onGrowth;
    }

    static String newId() {
        byte[] random = new byte[NO_ID.length() / 2];
        new SecureRandom().nextBytes(random);
        return HexFormat.of().formatHex(random);
    }

    @Override
    public void append(Bytes block, long end) {
        requireNonNull(backlog).append(block);
    }

    /** Each I/O thread calls this once for a batch of commands, so this is when the replicas are sent the batch. */
    @Override
    public long requestDurability(long position) {
        onGrowth.run();
        return position;
    }

    /** False in a cluster, which forwards published messages over its own bus. */
    @Override
    public boolean wantsRelayed() {
        return leading && !context.isSupervised();
    }

    @Override
    public void relay(Bytes requests) {
        insert(requests);
    }

    synchronized SyncPoint syncPoint() {
        if (id.isEmpty()) {
            id = newId();
        }
        return new SyncPoint(id, offset(), database);
    }

    synchronized long offset() {
        ReplicationBacklog kept = backlog;
        return kept == null ? offsetWithoutBacklog : kept.end();
    }

    @Nullable
    ReplicationBacklog backlog() {
        return backlog;
    }

    /** The offset that a replica has to reach to have a primary's journal up to the position. */
    synchronized long offsetOf(long position) {
        return Math.max(0, mapping.offsetOf(position));
    }

    synchronized long positionAt(long offset) {
        return mapping.positionAt(offset);
    }

    /** On a primary: starts to record the stream, unless it is already being recorded. */
    synchronized void record() {
        if (!leading || recording != null) {
            return;
        }
        if (backlog == null) {
            adopt(new SyncPoint(newId(), offset(), 0));
        }
        mapping = new OffsetMapping(journal.position(), offset());
        recording = journal.attach(this);
    }

    /** The sync point from which a replica continues after it has loaded a snapshot taken now. */
    synchronized SyncPoint syncPointForSnapshot() {
        idIsKnown = true;
        journal.resetSelectedDatabase();
        return syncPoint();
    }

    /** A reader for a replica that has that stream up to the offset, or null if it needs a full sync. */
    synchronized ReplicationBacklog.@Nullable Reader resume(String itsId, long offset) {
        boolean isOurs = itsId.equalsIgnoreCase(id) || (itsId.equalsIgnoreCase(formerId) && offset <= formerUpTo);
        ReplicationBacklog kept = backlog;
        idIsKnown = true;
        return isOurs && kept != null ? kept.readFrom(offset) : null;
    }

    void ping() {
        insert(PING);
    }

    /** Sends {@code REPLCONF GETACK}, unless that is already the last request in the stream. */
    synchronized void askForAcknowledgement() {
        if (askedUpTo != offset()) {
            askedUpTo = offset() + GETACK.length();
            insert(GETACK);
        }
    }

    /** Asks the replicas for a {@link PrimaryLease} of that length. Returns false if the stream takes no requests now. */
    boolean requestLease(long millis) {
        return insert(Bytes.wrap(Request.of("REPLCONF", "GETACK", millis).encode()));
    }

    /** Adds no pings or other requests to the stream until the subscription is closed. Close it only once. */
    synchronized Subscription pause() {
        pauses++;
        return () -> {
            synchronized (this) {
                pauses--;
                askedUpTo = -1;
            }
        };
    }

    /** Called on promotion: continues the stream under a new id. */
    synchronized void lead() {
        leading = true;
        if (backlog != null) {
            rename(newId());
            idIsKnown = false;
            record();
        }
    }

    /**
     * Called on demotion. Recording continues until {@link #offer()}, because the current transaction may still write.
     */
    synchronized void stepDown() {
        leading = false;
    }

    /** The sync point to send with {@code PSYNC}, or null if no other server can have this stream. */
    synchronized @Nullable SyncPoint offer() {
        stopRecording();
        if (backlog == null) {
            return null;
        }
        if (isOnlyRenamed()) {
            id = formerId;
            forgetFormerId();
        }
        return syncPoint();
    }

    /** Continues under the id that the primary has sent, and returns whether the id has changed. */
    synchronized boolean continueAs(String primarysId) {
        boolean differs = !primarysId.equals(id);
        if (differs) {
            rename(primarysId);
            idIsKnown = true;
        }
        return differs;
    }

    /** Appends the requests that this replica has applied. {@code selected} is the database selected after them. */
    synchronized void forward(List<Bytes> pieces, int selected) {
        pieces.forEach(requireNonNull(backlog)::append);
        database = selected;
        onGrowth.run();
    }

    /** Starts an empty backlog at the sync point, which the data must match. */
    synchronized void adopt(SyncPoint syncPoint) {
        stopRecording();
        id = syncPoint.id();
        database = syncPoint.database();
        backlog = new ReplicationBacklog(syncPoint.offset(), context.settings().backlogSize::get);
        askedUpTo = -1;
        forgetFormerId();
    }

    /** Drops the backlog and takes a new id, so that no partial sync can rely on this data. */
    synchronized void abandon(long offset) {
        stopRecording();
        offsetWithoutBacklog = offset;
        backlog = null;
        id = newId();
        forgetFormerId();
    }

    /** Takes a new id and forgets the old ones, so that a replica that reconnects needs a full sync. */
    synchronized void changeId() {
        id = newId();
        forgetFormerId();
    }

    synchronized @Nullable String bookmark() {
        return backlog == null ? null : (isOnlyRenamed() ? formerId : id) + " " + offset() + " " + database;
    }

    /** Continues from the sync point that was saved when the server stopped. */
    synchronized void restore(String bookmark) {
        Matcher words = BOOKMARK.matcher(bookmark);
        if (words.matches()
                && Integer.parseInt(words.group(3)) < context.server().databaseCount()) {
            adopt(new SyncPoint(words.group(1), Long.parseLong(words.group(2)), Integer.parseInt(words.group(3))));
            if (leading) {
                lead();
            }
        }
    }

    synchronized void report(BiConsumer<String, Object> fields) {
        ReplicationBacklog kept = backlog;
        ReplicationBacklog.Range range = kept == null ? new ReplicationBacklog.Range(offset(), offset()) : kept.range();
        fields.accept("master_replid", syncPoint().id());
        fields.accept("master_replid2", formerId);
        fields.accept("master_repl_offset", range.end());
        fields.accept("second_repl_offset", formerUpTo < 0 ? -1 : formerUpTo + 1);
        fields.accept("repl_backlog_active", kept == null ? 0 : 1);
        fields.accept("repl_backlog_size", context.settings().backlogSize.get());
        fields.accept("repl_backlog_first_byte_offset", kept == null ? 0 : range.start() + 1);
        fields.accept("repl_backlog_histlen", range.length());
    }

    synchronized void stopRecording() {
        if (recording != null) {
            recording.close();
            recording = null;
        }
    }

    /** Updates the mapping first. Otherwise unacknowledged writes could briefly count as acknowledged. */
    private synchronized boolean insert(Bytes requests) {
        if (!leading || recording == null || pauses > 0 || context.server().isStopping()) {
            return false;
        }
        mapping.insert(journal.position(), requests.length());
        requireNonNull(backlog).append(requests);
        onGrowth.run();
        return true;
    }

    /** Whether the server has been promoted, but has not yet written anything or told any other server its new id. */
    private boolean isOnlyRenamed() {
        return !idIsKnown && formerUpTo == offset();
    }

    private void rename(String newId) {
        formerId = id;
        formerUpTo = offset();
        id = newId;
    }

    private void forgetFormerId() {
        formerId = NO_ID;
        formerUpTo = -1;
    }

    /** A point in a stream, with the database that is selected there. */
    record SyncPoint(String id, long offset, int database) {}
}
