package io.mortise.core.keyspace;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import io.mortise.core.bundle.Owner;
import io.mortise.core.lock.BlockingLocks;
import io.mortise.core.lock.Gate;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.memory.JavaHeap;
import io.mortise.core.store.KeyHasher;
import io.mortise.core.store.LockedStore;
import io.mortise.spi.storage.StoreMigration;
import java.util.concurrent.atomic.AtomicBoolean;

/** The kernel's side of moving a database to another engine. A bundle does the copying. */
final class KernelStoreMigration implements StoreMigration {

    private final LockedStore source;
    private final LockedStore target;
    private final Databases databases;
    private final KeyHasher hasher;
    private final Gate gate;
    private final JavaHeap heap;
    private final ThreadLocks threadLocks;
    private final BlockingLocks locks;
    private final Subscription registration;
    private boolean completed;
    private volatile boolean closed;

    KernelStoreMigration(
            LockedStore source,
            LockedStore target,
            Databases databases,
            KeyHasher hasher,
            Gate gate,
            JavaHeap heap,
            Owner owner) {
        this.source = source;
        this.target = target;
        this.databases = databases;
        this.hasher = hasher;
        this.gate = gate;
        this.heap = heap;
        this.threadLocks = new ThreadLocks(gate);
        this.locks = new BlockingLocks(threadLocks);
        this.registration = owner.own(this::closeIfLeftOpen);
    }

    @Override
    public int database() {
        int index = databases.stores().indexOf(source);
        return index < 0 ? GONE : index;
    }

    @Override
    public Store source() {
        return source.engineStore();
    }

    @Override
    public Store target() {
        return target.engineStore();
    }

    @Override
    public boolean isFull() {
        return target.engineStore().isFull() || (target.isOnHeap() && !heap.hasRoomForData(0));
    }

    @Override
    public Key key(Bytes name) {
        return hasher.key(name);
    }

    @Override
    public int partitions() {
        return PartitionLocks.COUNT;
    }

    @Override
    public void wrapSource(Store front) {
        source.interpose(front, target.waitsForDisk());
    }

    @Override
    public synchronized boolean withPartition(int partition, Runnable action) {
        AtomicBoolean ran = new AtomicBoolean();
        locks.withPartition(source::locks, partition, () -> {
            if (!source.isDiscarded() && !closed) {
                action.run();
                ran.set(true);
            }
        });
        return ran.get();
    }

    @Override
    public void complete() {
        if (source.wasEverFilled()) {
            target.adoptExistingKeys();
        }
        completed = true;
        databases.get(database()).moveTo(target);
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        registration.close();
        threadLocks.close();
        source.interpose(source.engineStore(), false);
        if (!completed) {
            target.discard();
        }
    }

    private void closeIfLeftOpen() {
        if (!closed) {
            BlockingLocks.withGate(gate, this::close);
        }
    }
}
