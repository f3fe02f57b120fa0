package io.mortise.storage;

import static java.util.Objects.requireNonNull;

import io.mortise.api.engine.Partition;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.keyspace.Key;
import io.mortise.spi.storage.Storage;
import io.mortise.spi.storage.StoreMigration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;

/** Copies one store to another engine, key by key, while a {@link Mirror} repeats the clients' writes. */
final class StoreCopy implements AutoCloseable {

    private static final int KEYS_PER_LOCK = 64;

    final StorageEngine engine;
    final StoreMigration migration;
    private final Mirror mirror;
    private int partition;
    private long position;
    private long finishedKeys;
    private volatile long progress;

    /** Starts the copy. Needs the gate. */
    StoreCopy(Storage storage, int database, StorageEngine engine) {
        this.engine = engine;
        this.migration = storage.migrate(database, engine);
        this.mirror = new Mirror(migration);
        this.partition = storage.size(database) == 0 ? migration.partitions() : 0;
        migration.wrapSource(new MirroredStore(mirror));
    }

    /**
     * Scans all partitions and copies the large values, unless the old store is flushed. The caller must hold no lock.
     *
     * @param pause is run between locks, and may throw {@link CancellationException} to postpone the rest
     */
    void run(Runnable pause) {
        while (partition < migration.partitions()) {
            pause.run();
            if (!migration.withPartition(partition, this::advance)) {
                return;
            }
        }
        for (Key key : List.copyOf(mirror.pendingKeys)) {
            new LargeValueCopy(mirror, key, pause).run();
            progress = ++finishedKeys;
        }
    }

    /** Scans the remaining partitions without a pause. Needs the gate. */
    void finishScan() {
        while (partition < migration.partitions()) {
            advance();
        }
    }

    boolean isScanned() {
        return partition == migration.partitions();
    }

    /** Whether the new store equals the old. It throws if the new store has failed or is full. Needs the gate. */
    boolean isDone() {
        mirror.check();
        return isScanned() && mirror.pendingKeys.isEmpty();
    }

    /** About how many keys have been copied so far. Safe on any thread, because it does not read the stores. */
    long progress() {
        return progress;
    }

    /** The number of keys that the new store has. Needs the gate. */
    long copied() {
        return IntStream.range(0, migration.partitions())
                .mapToLong(index -> migration.target().partition(index).size())
                .sum();
    }

    /** Needs the gate. */
    @Override
    public void close() {
        migration.close();
    }

    private void advance() {
        mirror.check();
        List<Key> keys = new ArrayList<>();
        position = migration
                .source()
                .partition(partition)
                .scan(
                        position,
                        KEYS_PER_LOCK,
                        entry -> keys.add(migration.key(entry.name().copy())));
        for (Key key : keys) {
            if (mirror.target(key).find(key) == null) {
                mirror.copyOrQueue(key, requireNonNull(mirror.source(key).find(key)));
            }
        }
        progress = finishedKeys + migration.target().partition(partition).size();
        if (position == Partition.END) {
            finishedKeys = progress;
            partition++;
            position = 0;
        }
    }
}
