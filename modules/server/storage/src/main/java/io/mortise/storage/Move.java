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

/** One store's move to another engine: the walk that gives each key a twin; see {@link Mirror}. */
final class Move implements AutoCloseable {

    private static final int KEYS_PER_LOCK = 64;

    final StorageEngine engine;
    final StoreMigration handover;
    private final Mirror mirror;
    private int partition;
    private long position;
    private long finishedKeys;
    private volatile long progress;

    /** Begins it. Needs the gate. */
    Move(Storage storage, int database, StorageEngine engine) {
        this.engine = engine;
        this.handover = storage.migrate(database, engine);
        this.mirror = new Mirror(handover);
        this.partition = storage.size(database) == 0 ? handover.partitions() : 0;
        handover.wrapSource(new MirroredStore(mirror));
    }

    /**
     * Walks to the end and transfers the large values, unless the old store is flushed. Needs no lock held.
     *
     * @param pause is run between locks, and may throw {@link CancellationException} to put the rest off
     */
    void run(Runnable pause) {
        while (partition < handover.partitions()) {
            pause.run();
            if (!handover.withPartition(partition, this::advance)) {
                return;
            }
        }
        for (Key key : List.copyOf(mirror.owed)) {
            new Transfer(mirror, key, pause).run();
            progress = ++finishedKeys;
        }
    }

    /** Walks to the end in one go. Needs the gate. */
    void hurry() {
        while (partition < handover.partitions()) {
            advance();
        }
    }

    boolean hasWalked() {
        return partition == handover.partitions();
    }

    /** Whether the new store equals the old. It throws if it never will. Needs the gate. */
    boolean isDone() {
        mirror.check();
        return hasWalked() && mirror.owed.isEmpty();
    }

    /** About how many keys have been copied so far. Safe on any thread, because it does not read the stores. */
    long progress() {
        return progress;
    }

    /** The number of keys that the new store has. Needs the gate. */
    long copied() {
        return IntStream.range(0, handover.partitions())
                .mapToLong(index -> handover.target().partition(index).size())
                .sum();
    }

    /** Needs the gate. */
    @Override
    public void close() {
        handover.close();
    }

    private void advance() {
        mirror.check();
        List<Key> keys = new ArrayList<>();
        position = handover.source()
                .partition(partition)
                .scan(
                        position,
                        KEYS_PER_LOCK,
                        entry -> keys.add(handover.key(entry.name().copy())));
        for (Key key : keys) {
            if (mirror.target(key).find(key) == null) {
                mirror.follow(key, requireNonNull(mirror.source(key).find(key)));
            }
        }
        progress = finishedKeys + handover.target().partition(partition).size();
        if (position == Partition.END) {
            finishedKeys = progress;
            partition++;
            position = 0;
        }
    }
}
