package io.mortise.replication;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Flag;
import io.mortise.persistence.api.Persistence;
import io.mortise.rdb.RdbChecker;
import io.mortise.rdb.RdbLoader;
import io.mortise.rdb.RdbReader;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import io.mortise.spi.storage.StagedDatabases;
import io.mortise.spi.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces a replica's data by the RDB file that its primary sends.
 *
 * <p>The file is loaded straight from the connection into new stores, while clients keep reading the old ones. The
 * stores are swapped in one step at the end. If both do not fit in memory, the file is first saved to disk and checked,
 * and only then is the old data dropped. Either way, a broken link or a damaged file loses no data. The server's own
 * RDB file and AOF keep the old data until the new data is loaded.
 */
final class FullSyncLoader {

    /** The aux field that names the database which the stream has selected. */
    static final String SELECTED_DATABASE = "repl-stream-db";

    /** The aux field that gives the primary's {@code used_memory}. */
    static final String USED_MEMORY = "used-mem";

    private static final Logger LOG = LoggerFactory.getLogger(FullSyncLoader.class);
    private static final Pattern HEADER = Pattern.compile("\\$(?:EOF:(.{40})|(\\d{1,18}))");

    /** The part of the heap's limit, in percent, beyond which the data leaves no room for a second copy. */
    private static final int MAX_HEAP_PERCENT = 40;

    private final ReplicationContext context;
    private final SystemServer server;
    private final Replicas replicas;
    private final PrimaryConnection connection;
    private final Worker worker;
    private final Consumer<Runnable> step;
    private final Destination destination;
    private volatile long totalBytes = -1;
    private final AtomicLong readBytes = new AtomicLong();
    private volatile boolean loading;
    private @Nullable String endMark;

    /** @param step runs an action under the gate, or throws if the server no longer follows this primary */
    FullSyncLoader(
            ReplicationContext context,
            Replicas replicas,
            PrimaryConnection connection,
            Worker worker,
            Consumer<Runnable> step) {
        this(context, replicas, connection, worker, step, new ReplicaData(replicas.history));
    }

    FullSyncLoader(
            ReplicationContext context,
            Replicas replicas,
            PrimaryConnection connection,
            Worker worker,
            Consumer<Runnable> step,
            Destination destination) {
        this.destination = destination;
        this.context = context;
        this.server = context.server();
        this.replicas = replicas;
        this.connection = connection;
        this.worker = worker;
        this.step = step;
    }

    /**
     * Receives and loads the RDB file, which holds the data at that replication id and offset.
     *
     * @param lackedRoom whether the last attempt ended with {@link NoRoomException}
     */
    void run(String id, long offset, boolean lackedRoom) throws IOException {
        long began = ReplicationContext.now();
        readHeader();
        connection.beforeReading(connection::keepAlive);
        AtomicBoolean inPlace = new AtomicBoolean();
        step.accept(() -> inPlace.set(lackedRoom || !context.hasRoom() || lacksRoomForTwoCopies()));
        if (inPlace.get()) {
            loadInPlace(id, offset);
        } else {
            RdbReader reader = new RdbReader(new Transfer(null), true);
            load(reader, () -> readEnd(reader), id, offset);
        }
        LOG.info("The full sync of {} bytes took {} ms", readBytes, ReplicationContext.now() - began);
    }

    /** Whether the old data has been dropped, and the new is not there yet. */
    boolean isLoading() {
        return loading;
    }

    long readBytes() {
        return readBytes.get();
    }

    void report(BiConsumer<String, Object> fields) {
        long total = Math.max(0, totalBytes);
        fields.accept("master_sync_total_bytes", totalBytes);
        fields.accept("master_sync_read_bytes", readBytes.get());
        fields.accept("master_sync_left_bytes", total - readBytes.get());
        fields.accept(
                "master_sync_perc",
                String.format(Locale.ROOT, "%.2f", total == 0 ? 0 : 100.0 * readBytes.get() / total));
        fields.accept("master_sync_last_io_seconds_ago", connection.silentSeconds());
    }

    private void readHeader() throws IOException {
        String line = connection.input.line();
        Matcher header = HEADER.matcher(line);
        if (!header.matches()) {
            throw new IOException("the primary sends no snapshot, but " + line);
        }
        endMark = header.group(1);
        totalBytes = endMark != null ? -1 : Long.parseLong(header.group(2));
    }

    private void readEnd(RdbReader reader) throws IOException {
        connection.input.unread(reader.readAhead());
        boolean endsHere = endMark == null
                ? reader.offset() == totalBytes
                : connection.input.bytes(endMark.length()).toString().equals(endMark);
        if (!endsHere) {
            throw new IOException("the snapshot does not end where the primary says");
        }
    }

    private boolean lacksRoomForTwoCopies() {
        Storage storage = server.storage();
        long onHeap = IntStream.range(0, server.databaseCount())
                .filter(database -> !storage.engine(database).isPersistent())
                .mapToLong(storage::bytesUsed)
                .sum();
        return onHeap > server.memory().heapLimit() / 100 * MAX_HEAP_PERCENT;
    }

    private void loadInPlace(String id, long offset) throws IOException {
        LOG.info("There is no room for two copies of the data, so the old is dropped once the new has arrived whole");
        try (FileChannel file = context.openTemporaryFile()) {
            RdbReader arriving = new RdbReader(new Transfer(file), true);
            long keys = RdbChecker.skim(arriving);
            readEnd(arriving);
            selectedDatabase(arriving); // It may refuse the snapshot, which costs nothing yet.
            refuseIfItCannotFit(arriving, keys);
            loading = true;
            Subscription barrier = server.guard(attempt -> attempt.command().has(Flag.LOADING) || !server.isReplica()
                    ? null
                    : "LOADING Redis is loading the dataset in memory");
            try (barrier) {
                dropData();
                load(new RdbReader(file.position(0), false), () -> {}, id, offset);
            } finally {
                loading = false;
            }
        }
    }

    /** A full replica keeps its data if the new data has at least as many keys and needs at least as much memory. */
    private void refuseIfItCannotFit(RdbReader snapshot, long keys) throws NoRoomException {
        long bytes = Numbers.parseOr(Bytes.of(snapshot.auxFields().getOrDefault(USED_MEMORY, "0")), 0);
        AtomicBoolean cannotFit = new AtomicBoolean();
        step.accept(() -> cannotFit.set(!context.hasRoom()
                && bytes >= server.memory().bytesUsed()
                && keys
                        >= IntStream.range(0, server.databaseCount())
                                .mapToLong(server.storage()::size)
                                .sum()));
        if (cannotFit.get()) {
            throw new NoRoomException();
        }
    }

    private void dropData() {
        step.accept(() -> {
            try (StagedDatabases nothing = server.stageDatabases()) {
                replaceData(nothing, Map.of(), Persistence::suspend);
                destination.dropped();
            }
        });
    }

    private void load(RdbReader reader, PrimaryConnection.IoTask atEnd, String id, long offset) throws IOException {
        AtomicReference<StagedDatabases> opened = new AtomicReference<>();
        step.accept(() -> opened.set(server.stageDatabases()));
        try (StagedDatabases staging = requireNonNull(opened.get())) {
            RdbLoader loader = new RdbLoader(reader, staging.worker(), Set.of(RdbLoader.Option.HOLD_STATES));
            while (loader.loadBatch()) {
                connection.keepAlive();
                if (staging.isFull()) {
                    throw new NoRoomException();
                }
            }
            atEnd.run();
            ReplicationStream.SyncPoint syncPoint =
                    new ReplicationStream.SyncPoint(id, offset, selectedDatabase(reader));
            step.accept(() -> {
                replaceData(staging, loader.heldStates(), Persistence::dataReplaced);
                destination.loaded(syncPoint);
            });
        } catch (OutOfMemoryError e) {
            throw new NoRoomException();
        }
    }

    private int selectedDatabase(RdbReader reader) throws IOException {
        long database = Numbers.parseOr(Bytes.of(reader.auxFields().getOrDefault(SELECTED_DATABASE, "0")), 0);
        if (database >= server.databaseCount()) {
            throw new IOException("the primary uses database " + database + ", beyond the setting 'databases'");
        }
        return (int) Math.max(0, database);
    }

    private void replaceData(
            StagedDatabases staging, Map<String, Map<String, Bytes>> states, Consumer<Persistence> forFiles) {
        replicas.dropAll("this server has been given other data");
        context.persistence().ifPresent(forFiles);
        worker.apply(staging::complete);
        server.replaceStates(destination.states(states));
    }

    /** What changes together with the data. It is called under the gate. */
    interface Destination {

        /** Returns the named states that the server is to have, given those of the snapshot. */
        default Map<String, Map<String, Bytes>> states(Map<String, Map<String, Bytes>> loaded) {
            return loaded;
        }

        /** The old data is gone, and the new is not there yet. */
        void dropped();

        /** The data is now the primary's at that point of its stream. */
        void loaded(ReplicationStream.SyncPoint syncPoint);
    }

    /** A replica's own stream becomes the primary's. */
    private record ReplicaData(ReplicationStream history) implements Destination {
        @Override
        public void dropped() {
            history.abandon(0);
        }

        @Override
        public void loaded(ReplicationStream.SyncPoint syncPoint) {
            history.adopt(syncPoint);
        }
    }

    /** The snapshot does not fit. */
    static final class NoRoomException extends IOException {

        private static final long serialVersionUID = 1L;

        NoRoomException() {
            super("the Java heap or the storage engine has no room for the primary's data");
        }
    }

    /** The RDB file as it arrives. If its length is unknown, reads may go beyond its end. */
    private final class Transfer implements ReadableByteChannel {

        private final @Nullable FileChannel copy;

        Transfer(@Nullable FileChannel copy) {
            this.copy = copy;
        }

        @Override
        public int read(ByteBuffer target) throws IOException {
            long left = totalBytes < 0 ? Long.MAX_VALUE : totalBytes - readBytes.get();
            if (left == 0) {
                return -1;
            }
            int count = connection.input.read(target, (int) Math.min(left, Integer.MAX_VALUE));
            readBytes.addAndGet(count);
            ByteBuffer arrived = target.slice(target.position() - count, count);
            while (copy != null && arrived.hasRemaining()) {
                copy.write(arrived);
            }
            return count;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }
}
