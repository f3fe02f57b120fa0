package io.mortise.replication;

import io.mortise.api.bytes.Bytes;
import io.mortise.rdb.RdbWriter;
import io.mortise.spi.snapshot.Snapshot;
import io.mortise.spi.storage.NamedState;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A snapshot in a scratch file, from which each replica reads at its own pace.
 *
 * <p>Usually it is sent once it is whole, after its length, because its version depends on what the walk finds. If all
 * its replicas load the newest version, it is sent while it is written and ends with a mark, so that the two servers
 * work side by side.
 */
final class Copy {

    private static final Logger LOG = LoggerFactory.getLogger(Copy.class);
    private static final int KEYS_PER_WAKE = 2048;

    private final FileChannel file;
    private final Snapshot snapshot;
    private final SnapshotContent content;
    private final History.Place place;
    private final List<Downlink> receivers;
    private final @Nullable String endMark;

    /** The receivers that still read it, and its writer. */
    private final AtomicInteger users;

    private volatile boolean whole;
    private long keys;

    Copy(FileChannel file, Snapshot snapshot, SnapshotContent content, History.Place place, List<Downlink> receivers) {
        this.file = file;
        this.snapshot = snapshot;
        this.content = content;
        this.place = place;
        this.receivers = receivers;
        this.endMark = receivers.stream().allMatch(Downlink::takesUnfinishedCopy) ? History.newId() : null;
        this.users = new AtomicInteger(receivers.size() + 1);
    }

    History.Place place() {
        return place;
    }

    boolean isWhole() {
        return whole;
    }

    /** The line that comes before the file, or null while it cannot be sent. */
    @Nullable
    String header() throws IOException {
        if (endMark != null) {
            return "$EOF:" + endMark;
        }
        return whole ? "$" + file.size() : null;
    }

    /** Reads what there is so far from the position on, and returns how much that is. */
    int read(byte[] buffer, long position) throws IOException {
        return Math.max(0, file.read(ByteBuffer.wrap(buffer), position));
    }

    /** Walks the snapshot. If that fails, the replicas are disconnected, and so ask again. */
    void write(Context context) {
        try {
            whole = writeFile(context);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            LOG.error("The snapshot for a full sync could not be written: {}", e.toString());
        } finally {
            receivers.stream().filter(receiver -> !whole).forEach(receiver -> receiver.drop("its snapshot failed"));
            receivers.forEach(Downlink::wake);
            release();
        }
    }

    /** Ends one use. Once only the writer is left it gives up. */
    void release() {
        int left = users.decrementAndGet();
        if (left == 1 && !whole) {
            snapshot.cancel();
        } else if (left == 0) {
            discard(file);
        }
    }

    void cancel() {
        snapshot.cancel();
    }

    static void discard(FileChannel file) {
        try {
            file.close();
        } catch (IOException e) {
            LOG.warn("Could not discard the snapshot of a full sync: {}", e.toString());
        }
    }

    private boolean writeFile(Context context) throws IOException {
        RdbWriter writer;
        try {
            writer = begin(context);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            skipKeys();
            throw e;
        }
        boolean walked = true;
        if (content == SnapshotContent.EVERYTHING) {
            walked = writeKeys(writer);
        } else {
            skipKeys();
        }
        if (walked) {
            writer.finish();
            ByteBuffer mark =
                    ByteBuffer.wrap(Bytes.of(endMark == null ? "" : endMark).array());
            while (mark.hasRemaining()) {
                file.write(mark);
            }
        }
        return walked;
    }

    private boolean writeKeys(RdbWriter writer) throws IOException {
        return snapshot.walk((database, name, type, value, expiresAt) -> {
            writer.visit(database, name, type, value, expiresAt);
            if (endMark != null && ++keys % KEYS_PER_WAKE == 0) {
                receivers.forEach(Downlink::wake);
            }
        });
    }

    /** No other snapshot can begin until this one has been walked, even if it is cancelled. */
    private void skipKeys() throws IOException {
        snapshot.cancel();
        snapshot.walk((database, name, type, value, expiresAt) -> {});
    }

    private RdbWriter begin(Context context) throws IOException {
        RdbWriter writer =
                new RdbWriter(file, context.setting("rdbcompression", "yes").equals("yes"), true);
        if (endMark != null) {
            writer.onlyAppend();
        }
        Map<String, String> fields = RdbWriter.auxFields(System.currentTimeMillis());
        fields.put(FullSync.SELECTED_DATABASE, Integer.toString(place.database()));
        context.underGate(() -> fields.put(
                FullSync.USED_MEMORY, Long.toString(context.server().memory().bytesUsed())));
        fields.put("repl-id", place.id());
        fields.put("repl-offset", Long.toString(place.offset()));
        writer.header(
                fields, content == SnapshotContent.NOTHING ? Map.of() : snapshot.state(NamedState.FUNCTION_LIBRARIES));
        for (int database = 0; database < context.server().databaseCount(); database++) {
            writer.sizeHint(database, snapshot.size(database), snapshot.expiringSize(database));
        }
        return writer;
    }
}
