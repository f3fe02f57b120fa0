package io.mortise.persistence;

import io.mortise.api.bytes.Bytes;
import io.mortise.rdb.RdbWriter;
import io.mortise.spi.SystemServer;
import io.mortise.spi.snapshot.KeyVisitor;
import io.mortise.spi.snapshot.Snapshot;
import io.mortise.spi.storage.NamedState;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All the data at one moment, to be written to a file once. */
final class Image {
    private final SystemServer server;
    private final PersistenceSettings settings;
    private final @Nullable Snapshot snapshot;
    private final Map<String, Bytes> libraries;
    private final long time;
    private boolean walked;

    /** Without a snapshot it is the data itself, and the caller keeps the gate until it is written. */
    Image(SystemServer server, PersistenceSettings settings, @Nullable Snapshot snapshot, long time) {
        this.server = server;
        this.settings = settings;
        this.snapshot = snapshot;
        this.libraries = server.state(NamedState.FUNCTION_LIBRARIES).all();
        this.time = time;
    }

    boolean isSnapshot() {
        return snapshot != null;
    }

    boolean hasLibraries() {
        return !libraries.isEmpty();
    }

    /** Writes it as an RDB with one more aux field, and syncs. */
    void writeRdb(OpenFile file, String auxName, String auxValue) throws IOException {
        RdbWriter writer = new RdbWriter(file.channel(), settings.compression.get(), settings.checksum.get());
        Map<String, String> auxFields = RdbWriter.auxFields(time);
        auxFields.put(auxName, auxValue);
        writer.header(auxFields, libraries);
        for (int database = 0; snapshot != null && database < server.databaseCount(); database++) {
            writer.sizeHint(database, snapshot.size(database), snapshot.expiringSize(database));
        }
        walk(writer);
        writer.finish();
        file.sync();
    }

    /** Writes its keys as commands, and syncs. */
    void writeCommands(OpenFile file) throws IOException {
        CommandWriter writer = new CommandWriter(file);
        walk(writer);
        writer.finish();
        file.sync();
    }

    /** Has the writing fail soon. Safe from anywhere. */
    void cancel() {
        if (snapshot != null) {
            snapshot.cancel();
        }
    }

    /** Ends a snapshot that was never walked, so that the next can begin. Not for a thread that has the gate. */
    void release() throws IOException {
        if (snapshot != null && !walked) {
            snapshot.cancel();
            snapshot.walk((database, name, type, value, expiresAt) -> {});
        }
    }

    private void walk(KeyVisitor visitor) throws IOException {
        walked = true;
        if (snapshot == null) {
            server.snapshots().visitAll(visitor);
        } else if (!snapshot.walk(visitor)) {
            throw new IOException("It was cancelled");
        }
    }
}
