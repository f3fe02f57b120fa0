package io.mortise.core.keyspace;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import io.mortise.api.storage.Handover;
import io.mortise.api.storage.Storage;
import io.mortise.core.lock.Locks;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.lock.PatientLocks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lets a bundle decide which store holds which database. */
public final class KernelStorage implements Storage {

    private final Databases databases;
    private final PatientLocks locks;

    public KernelStorage(Databases databases) {
        this.databases = databases;
        this.locks = new PatientLocks(new Locks(databases.gate));
    }

    @Override
    public List<StorageEngine> engines() {
        return databases.engines.installed();
    }

    @Override
    public Path folder() {
        return databases.folder;
    }

    @Override
    public StorageEngine engine(int database) {
        return contents(database).engine;
    }

    @Override
    public long size(int database) {
        return contents(database).size();
    }

    @Override
    public long bytesUsed(int database) {
        return contents(database).store.bytesUsed();
    }

    @Override
    public boolean hasRoom(int database, long bytes) {
        return contents(database).store.hasRoom(bytes);
    }

    @Override
    public boolean isOverdrawn(int database) {
        return contents(database).store.isOverdrawn();
    }

    @Override
    public void flush(int database) throws IOException {
        contents(database).own.flush();
    }

    @Override
    public long seed() {
        return databases.keys().seed();
    }

    @Override
    public void restoreSeed(long seed) {
        databases.keys().reseed(seed);
    }

    @Override
    public void open(int database, StorageEngine engine, @Nullable Path kept) {
        Contents opened = kept == null ? databases.open(engine) : databases.open(engine, kept);
        if (kept != null) {
            opened.noteFilled();
        }
        databases.get(database).replace(opened);
    }

    @Override
    public Path keep(int database) throws IOException {
        return contents(database).keep();
    }

    @Override
    public Handover handOver(int database, StorageEngine engine) {
        Succession handover = new Succession(contents(database), databases.open(engine));
        handover.registration = databases.owners.caller().own(handover::closeIfLeftOpen);
        return handover;
    }

    @Override
    public void entrustTo(Steward steward) {
        databases.owners.caller().own(databases.steward.add(steward));
    }

    private Contents contents(int database) {
        return databases.get(database).contents();
    }

    private final class Succession implements Handover {

        private final Contents old;
        private final Contents next;
        private boolean completed;
        private volatile boolean closed;
        private Subscription registration = () -> {};

        Succession(Contents old, Contents next) {
            this.old = old;
            this.next = next;
        }

        @Override
        public int database() {
            return IntStream.range(0, databases.count())
                    .filter(index -> contents(index).equals(old))
                    .findFirst()
                    .orElse(GONE);
        }

        @Override
        public Store source() {
            return old.own;
        }

        @Override
        public Store target() {
            return next.own;
        }

        @Override
        public boolean isFull() {
            return next.own.isFull()
                    || (!next.engine.isPersistent()
                            && !databases.budget().heap().hasRoomForData(0));
        }

        @Override
        public Key key(Bytes name) {
            return databases.keys().of(name);
        }

        @Override
        public int partitions() {
            return PartitionLocks.COUNT;
        }

        @Override
        public void interpose(Store front) {
            old.reachThrough(front, next.waitsForDisk());
        }

        @Override
        public boolean withPartition(int partition, Runnable action) {
            AtomicBoolean ran = new AtomicBoolean();
            synchronized (locks) {
                locks.withPartition(old::locks, partition, () -> {
                    if (!old.isDiscarded()) {
                        action.run();
                        ran.set(true);
                    }
                });
            }
            return ran.get();
        }

        @Override
        public void complete() {
            if (old.wasEverFilled()) {
                next.noteFilled();
            }
            completed = true;
            databases.get(database()).replace(next);
        }

        private void closeIfLeftOpen() {
            if (!closed) {
                try (Locks own = new Locks(databases.gate)) {
                    new PatientLocks(own).withGate(this::close);
                }
            }
        }

        @Override
        public void close() {
            if (closed) {
                return;
            }
            closed = true;
            registration.close();
            old.reachThrough(old.own, false);
            if (!completed) {
                next.discard();
            }
        }
    }
}
