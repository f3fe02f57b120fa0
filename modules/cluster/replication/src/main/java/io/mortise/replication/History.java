package io.mortise.replication;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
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
 * The stream of writes that has made the data what it is: its id, its offset and its backlog. Two servers with the same
 * id and offset hold the same data.
 *
 * <p>A primary records it from the journal, but only once it has had a replica. A replica appends its primary's bytes
 * unchanged. When a server takes the stream over it gives it a new id, since the old primary may have gone on writing,
 * and remembers up to where the former id holds too.
 *
 * <p>Methods that change the id or the backlog need the gate. The monitor is taken after the journal's.
 */
final class History implements JournalSink {

    static final String NO_ID = "0".repeat(40);

    private static final Bytes PING = Bytes.of("*1\r\n$4\r\nping\r\n");
    private static final Bytes GETACK = Bytes.of("*3\r\n$8\r\nREPLCONF\r\n$6\r\nGETACK\r\n$1\r\n*\r\n");
    private static final Pattern BOOKMARK = Pattern.compile("(\\p{XDigit}{40}) (\\d{1,18}) (\\d{1,9})");

    private final Context context;
    private final Journal journal;
    private final Runnable onGrowth;
    private volatile @Nullable Backlog backlog;
    private volatile boolean leading = true;
    private @Nullable Subscription recording;
    private Scale scale = new Scale(0, 0);
    private String id = "";
    private String formerId = NO_ID;
    private long formerUpTo = -1;
    private boolean idIsKnown;
    private long offsetWithoutBacklog;
    private long askedUpTo = -1;
    private int database;
    private int pauses;

    /** The action has the replicas sent what has been appended. */
    History(Context context, Runnable onGrowth) {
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

    /** Each I/O thread asks once for all that it ran in a turn, so that is when the replicas are written to. */
    @Override
    public long requestDurability(long position) {
        onGrowth.run();
        return position;
    }

    /** A cluster takes messages to every node by itself. */
    @Override
    public boolean wantsRelayed() {
        return leading && !context.isSupervised();
    }

    @Override
    public void relay(Bytes requests) {
        insert(requests);
    }

    synchronized Place place() {
        if (id.isEmpty()) {
            id = newId();
        }
        return new Place(id, offset(), database);
    }

    synchronized long offset() {
        Backlog kept = backlog;
        return kept == null ? offsetWithoutBacklog : kept.end();
    }

    @Nullable
    Backlog backlog() {
        return backlog;
    }

    /** The offset that a replica has to reach to have a primary's journal up to the position. */
    synchronized long offsetOf(long position) {
        return Math.max(0, scale.offsetOf(position));
    }

    synchronized long positionAt(long offset) {
        return scale.positionAt(offset);
    }

    /** Has a primary record the stream from now on, if it does not yet. */
    synchronized void record() {
        if (!leading || recording != null) {
            return;
        }
        if (backlog == null) {
            adopt(new Place(newId(), offset(), 0));
        }
        scale = new Scale(journal.position(), offset());
        recording = journal.attach(this);
    }

    /** Where a replica goes on from after a snapshot of this moment. */
    synchronized Place placeForSnapshot() {
        idIsKnown = true;
        journal.resetSelectedDatabase();
        return place();
    }

    /** A reader for a replica that has that stream up to the offset, or null if it needs a full sync. */
    synchronized Backlog.@Nullable Reader resume(String itsId, long offset) {
        boolean isOurs = itsId.equalsIgnoreCase(id) || (itsId.equalsIgnoreCase(formerId) && offset <= formerUpTo);
        Backlog kept = backlog;
        idIsKnown = true;
        return isOurs && kept != null ? kept.readFrom(offset) : null;
    }

    void ping() {
        insert(PING);
    }

    /** Has the replicas acknowledge all that there is, unless they have been asked to. */
    synchronized void askForAcknowledgement() {
        if (askedUpTo != offset()) {
            askedUpTo = offset() + GETACK.length();
            insert(GETACK);
        }
    }

    /** Adds nothing of its own to the stream until the subscription is closed, once. */
    synchronized Subscription pause() {
        pauses++;
        return () -> {
            synchronized (this) {
                pauses--;
                askedUpTo = -1;
            }
        };
    }

    /** Takes the stream over. */
    synchronized void lead() {
        leading = true;
        if (backlog != null) {
            rename(newId());
            idIsKnown = false;
            record();
        }
    }

    /** The transaction that has asked for this may still write, so the recording goes on until {@link #offer()}. */
    synchronized void stepDown() {
        leading = false;
    }

    /** Where to ask a primary to go on from, or null if no other server can have this stream. */
    synchronized @Nullable Place offer() {
        stopRecording();
        if (backlog == null) {
            return null;
        }
        if (isOnlyRenamed()) {
            id = formerId;
            forgetFormerId();
        }
        return place();
    }

    /** Goes on under the id that the primary has named, and tells whether that is another. */
    synchronized boolean continueAs(String primarysId) {
        boolean differs = !primarysId.equals(id);
        if (differs) {
            rename(primarysId);
            idIsKnown = true;
        }
        return differs;
    }

    /** Appends what a replica has applied, after which that database is selected. */
    synchronized void forward(List<Bytes> pieces, int selected) {
        pieces.forEach(requireNonNull(backlog)::append);
        database = selected;
        onGrowth.run();
    }

    /** Starts anew at the place, with the data of that place. */
    synchronized void adopt(Place place) {
        stopRecording();
        id = place.id();
        database = place.database();
        backlog = new Backlog(place.offset(), context.settings().backlogSize::get);
        askedUpTo = -1;
        forgetFormerId();
    }

    /** Leaves the stream, so that nobody takes the data for that of any place in it. */
    synchronized void abandon(long offset) {
        stopRecording();
        offsetWithoutBacklog = offset;
        backlog = null;
        id = newId();
        forgetFormerId();
    }

    /** Goes on under a new id and forgets the old ones, so that a replica that reconnects needs a full sync. */
    synchronized void changeId() {
        id = newId();
        forgetFormerId();
    }

    synchronized @Nullable String bookmark() {
        return backlog == null ? null : (isOnlyRenamed() ? formerId : id) + " " + offset() + " " + database;
    }

    /** Goes on from the place at which the server stopped. */
    synchronized void restore(String bookmark) {
        Matcher words = BOOKMARK.matcher(bookmark);
        if (words.matches()
                && Integer.parseInt(words.group(3)) < context.server().databaseCount()) {
            adopt(new Place(words.group(1), Long.parseLong(words.group(2)), Integer.parseInt(words.group(3))));
            if (leading) {
                lead();
            }
        }
    }

    synchronized void report(BiConsumer<String, Object> fields) {
        Backlog kept = backlog;
        Backlog.Range range = kept == null ? new Backlog.Range(offset(), offset()) : kept.range();
        fields.accept("master_replid", place().id());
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

    /** The scale hears of it first, since a lead that is too small would count unacknowledged writes as safe. */
    private synchronized void insert(Bytes requests) {
        if (leading && recording != null && pauses == 0 && !context.server().isStopping()) {
            scale.insert(journal.position(), requests.length());
            requireNonNull(backlog).append(requests);
            onGrowth.run();
        }
    }

    /** Whether the server has taken the stream over, and has neither written nor told anybody the new id. */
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
    record Place(String id, long offset, int database) {}
}
