package io.mortise.persistence;

import io.mortise.api.engine.StorageEngine;
import io.mortise.persistence.aof.CheckpointFolder;
import io.mortise.spi.SystemServer;
import io.mortise.spi.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The checkpoints of one moment, while the engines write them in the background. */
final class Checkpoints {

    private final CheckpointFolder target;
    private final Disk disk;
    private final List<CompletableFuture<Void>> writes = new ArrayList<>();

    private Checkpoints(CheckpointFolder target, Disk disk) {
        this.target = target;
        this.disk = disk;
    }

    /** The databases that can have a checkpoint now. Needs the gate. */
    static Set<Integer> possible(SystemServer server) {
        return IntStream.range(0, server.databaseCount())
                .filter(server.storage()::canCheckpoint)
                .boxed()
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Begins the databases' checkpoints in a folder, replacing what is left there. Needs the gate. */
    static Checkpoints begin(Storage storage, Set<Integer> databases, Disk disk, Path folder) throws IOException {
        SortedMap<Integer, String> engines = new TreeMap<>();
        databases.forEach(
                database -> engines.put(database, storage.engine(database).name()));
        Checkpoints begun = new Checkpoints(new CheckpointFolder(folder, storage.seed(), engines), disk);
        disk.deleteFolder(folder);
        disk.createFolder(folder);
        try {
            for (int database : databases) {
                begun.writes.add(storage.checkpoint(database, begun.target.of(database)));
            }
        } catch (IOException | RuntimeException e) {
            begun.awaitEnd();
            throw e;
        }
        return begun;
    }

    /** Puts each database on its checkpoint. Needs the gate. */
    static void restore(SystemServer server, CheckpointFolder source) throws IOException {
        Storage storage = server.storage();
        for (Map.Entry<Integer, String> listed : source.engines().entrySet()) {
            int database = listed.getKey();
            String failure = "The checkpoint " + source.of(database) + " cannot be opened: ";
            if (database >= server.databaseCount()) {
                throw new IOException(failure + "there is no database " + database + " now");
            }
            StorageEngine engine = storage.engines().stream()
                    .filter(installed -> installed.name().equals(listed.getValue()))
                    .findFirst()
                    .orElseThrow(
                            () -> new IOException(failure + "the engine " + listed.getValue() + " is not installed"));
            try {
                storage.restore(database, engine, source.of(database));
            } catch (IOException | RuntimeException e) {
                throw new IOException(failure + e.getMessage(), e);
            }
        }
    }

    /** Waits for the engines, and completes and syncs the folder. */
    void finish() throws IOException {
        try {
            all().join();
        } catch (CompletionException e) {
            throw new IOException("A checkpoint cannot be written: " + e.getCause(), e);
        }
        try (OpenFile file = disk.open(target.contentsFile(), 0)) {
            file.write(ByteBuffer.wrap(target.encode()));
            file.sync();
        }
        disk.syncFolder(target.path());
    }

    /** Waits until no engine writes to the folder any more, whatever the outcome. */
    void awaitEnd() {
        all().exceptionally(failure -> null).join();
    }

    private CompletableFuture<Void> all() {
        return CompletableFuture.allOf(writes.toArray(CompletableFuture<?>[]::new));
    }
}
