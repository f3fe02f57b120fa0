package io.mortise.replication;

import io.mortise.api.bytes.Bytes;
import io.mortise.rdb.RdbWriter;
import io.mortise.spi.snapshot.Snapshot;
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
 * The RDB file of a full sync, in a temporary file from which each replica reads at its own pace.
 *
 * <p>Usually the file is sent once it is complete, after its length, because its RDB version depends on the data. If
 * all its replicas can load the newest version, the file is sent while it is written and ends with an EOF mark. The
 * primary then writes while the replicas load.
 */
final class FullSyncFile {

    private static final Logger LOG = LoggerFactory.getLogger(FullSyncFile.class);
    private static final int KEYS_PER_WAKE = 2048;

    private final FileChannel file;
    private final Snapshot snapshot;
    private final SnapshotContent content;
    private final ReplicationStream.SyncPoint syncPoint;
    private final List<ReplicaLink> receivers;
    private final @Nullable String endMark;

    /** Counts the replicas that still read the file, plus one for the writer. */
    private final AtomicInteger users;

    private volatile boolean whole;
    private long keys;

    FullSyncFile(
            FileChannel file,
            Snapshot snapshot,
            SnapshotContent content,
            ReplicationStream.SyncPoint syncPoint,
            List<ReplicaLink> receivers) {
        this.file = file;
        this.snapshot = snapshot;
        this.content = content;
        this.syncPoint = syncPoint;
        this.receivers = receivers;
        this.endMark = receivers.stream().allMatch(ReplicaLink::acceptsEofMark) ? ReplicationStream.newId() : null;
        this.users = new AtomicInteger(receivers.size() + 1);
    }

    ReplicationStream.SyncPoint syncPoint() {
        return syncPoint;
    }

    boolean isWhole() {
        return whole;
    }

    /** The line that precedes the file, or null if the file cannot be sent yet. */
    @Nullable
    String header() throws IOException {
        if (endMark != null) {
            return "$EOF:" + endMark;
        }
        return whole ? "$" + file.size() : null;
    }

    /** Reads what has been written from the position on, and returns the number of bytes. */
    int read(byte[] buffer, long position) throws IOException {
        return Math.max(0, file.read(ByteBuffer.wrap(buffer), position));
    }

    /** Writes the snapshot to the file. If that fails, the replicas are disconnected, and so ask again. */
    void write(ReplicationContext context) {
        try {
            whole = writeFile(context);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            LOG.error("The snapshot for a full sync could not be written: {}", e.toString());
        } finally {
            receivers.stream().filter(receiver -> !whole).forEach(receiver -> receiver.drop("its snapshot failed"));
            receivers.forEach(ReplicaLink::wake);
            release();
        }
    }

    /** Drops one reference. If only the writer is left, the snapshot is cancelled. */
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

    static boolean needsValkeyFormat(ReplicaLink replica) {
        return new ReplconfOptions(replica.session).needsValkeyFormat();
    }

    static void discard(FileChannel file) {
        try {
            file.close();
        } catch (IOException e) {
            LOG.warn("Could not discard the snapshot of a full sync: {}", e.toString());
        }
    }

    private boolean writeFile(ReplicationContext context) throws IOException {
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
                receivers.forEach(ReplicaLink::wake);
            }
        });
    }

    /** No other snapshot can begin until this one has been walked, even if it is cancelled. */
    private void skipKeys() throws IOException {
        snapshot.cancel();
        snapshot.walk((database, name, type, value, expiresAt) -> {});
    }

    private RdbWriter begin(ReplicationContext context) throws IOException {
        RdbWriter writer = new RdbWriter(
                file, context.setting("rdbcompression", "yes").equals("yes"), true, context.server()::dataType);
        if (endMark != null) {
            writer.onlyAppend();
        } else if (needsValkeyFormat(receivers.get(0))) {
            writer.writeForValkey();
        }
        Map<String, String> fields = RdbWriter.auxFields(System.currentTimeMillis());
        fields.put(FullSyncLoader.SELECTED_DATABASE, Integer.toString(syncPoint.database()));
        context.underGate(() -> fields.put(
                FullSyncLoader.USED_MEMORY,
                Long.toString(context.server().memory().bytesUsed())));
        fields.put("repl-id", syncPoint.id());
        fields.put("repl-offset", Long.toString(syncPoint.offset()));
        writer.header(fields, content == SnapshotContent.NOTHING ? Map.of() : snapshot.states());
        for (int database = 0; database < context.server().databaseCount(); database++) {
            writer.sizeHint(database, snapshot.size(database), snapshot.expiringSize(database));
        }
        return writer;
    }
}
