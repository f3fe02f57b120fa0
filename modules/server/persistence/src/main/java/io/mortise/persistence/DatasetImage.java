package io.mortise.persistence;

import io.mortise.api.bytes.Bytes;
import io.mortise.persistence.aof.Timestamp;
import io.mortise.rdb.RdbWriter;
import io.mortise.spi.SystemServer;
import io.mortise.spi.snapshot.KeyVisitor;
import io.mortise.spi.snapshot.Snapshot;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The data set at one point in time, which can be written to a file once. It may leave out some databases. */
final class DatasetImage {
    private final SystemServer server;
    private final PersistenceSettings settings;
    private final @Nullable Snapshot snapshot;
    private final Map<String, Map<String, Bytes>> states;
    private final Set<Integer> leftOut;
    private final long time;
    private boolean walked;

    /** Without a snapshot it reads the live data, and the caller must hold the gate until the file is written. */
    DatasetImage(
            SystemServer server,
            PersistenceSettings settings,
            @Nullable Snapshot snapshot,
            Set<Integer> leftOut,
            long time) {
        this.server = server;
        this.settings = settings;
        this.snapshot = snapshot;
        this.states = server.states();
        this.leftOut = leftOut;
        this.time = time;
    }

    boolean isSnapshot() {
        return snapshot != null;
    }

    Set<Integer> leftOut() {
        return leftOut;
    }

    boolean hasNamedStates() {
        return !states.isEmpty();
    }

    /** Writes the data in RDB format with one extra aux field, and syncs the file. */
    void writeRdb(OpenFile file, String auxName, String auxValue) throws IOException {
        RdbWriter writer =
                new RdbWriter(file.channel(), settings.compression.get(), settings.checksum.get(), server::dataType);
        Map<String, String> auxFields = RdbWriter.auxFields(time);
        auxFields.put(auxName, auxValue);
        writer.header(auxFields, states);
        for (int database = 0; snapshot != null && database < server.databaseCount(); database++) {
            writer.sizeHint(database, snapshot.size(database), snapshot.expiringSize(database));
        }
        walk(writer);
        writer.finish();
        file.sync();
    }

    /** Writes the keys as commands, and syncs the file. */
    void writeCommands(OpenFile file) throws IOException {
        AofCommandWriter writer = new AofCommandWriter(file, server);
        if (settings.timestamps.get()) {
            writer.annotate(Timestamp.of(time / 1000));
        }
        walk(writer);
        writer.finish();
        file.sync();
    }

    /** Makes the writing fail soon. Safe on any thread. */
    void cancel() {
        if (snapshot != null) {
            snapshot.cancel();
        }
    }

    /** Ends a snapshot that was never walked, so that the next can begin. The caller must not hold the gate. */
    void release() throws IOException {
        if (snapshot != null && !walked) {
            snapshot.cancel();
            snapshot.walk((database, name, type, value, expiresAt) -> {});
        }
    }

    private void walk(KeyVisitor visitor) throws IOException {
        walked = true;
        if (snapshot == null) {
            server.snapshots().visitAll(leftOut, visitor);
        } else if (!snapshot.walk(visitor)) {
            throw new IOException("It was cancelled");
        }
    }
}
