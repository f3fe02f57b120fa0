package io.mortise.storage;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ValueType;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What the kernel uses in place of a store that is being moved; see {@link Mirror}. */
final class MirroredStore implements Store {

    private final Mirror mirror;
    private final Store source;

    MirroredStore(Mirror mirror) {
        this.mirror = mirror;
        this.source = mirror.handover.source();
    }

    @Override
    public Partition partition(int index) {
        return new MirroredPartition(index, source.partition(index));
    }

    @Override
    public void prefetch(int[] slots, long[] hashes, int count) {
        source.prefetch(slots, hashes, count);
    }

    @Override
    public boolean hasChores(int partition, long now) {
        return source.hasChores(partition, now);
    }

    @Override
    public long bytesUsed() {
        return source.bytesUsed();
    }

    @Override
    public boolean hasRoom(long bytes) {
        return source.hasRoom(bytes);
    }

    @Override
    public boolean isOverdrawn() {
        return source.isOverdrawn();
    }

    @Override
    public void close() {
        source.close();
    }

    /** Entries that are walked or drawn are the old store's own: the kernel changes only those that it has found. */
    private final class MirroredPartition implements Partition {

        private final int index;
        private final Partition own;

        MirroredPartition(int index, Partition own) {
            this.index = index;
            this.own = own;
        }

        @Override
        public @Nullable Entry find(Key key) {
            Entry entry = own.find(key);
            return entry == null ? null : new MirroredEntry(mirror, key, entry);
        }

        @Override
        public Entry create(Key key, ValueType type) {
            Entry entry = own.create(key, type);
            mirror.attempt(() -> mirror.target(key).create(key, type).commit());
            return new MirroredEntry(mirror, key, entry);
        }

        @Override
        public Entry createString(Key key, Bytes value, long expiresAt) {
            Entry entry = own.createString(key, value, expiresAt);
            mirror.attempt(
                    () -> mirror.target(key).createString(key, value, expiresAt).commit());
            return new MirroredEntry(mirror, key, entry);
        }

        /** The kernel adopts only within a store that is being moved, so the source is one of this store's entries. */
        @Override
        public Entry adopt(Key key, Entry source) {
            return ((MirroredEntry) source).rename(key);
        }

        @Override
        public void tidy() {
            own.tidy();
            mirror.attempt(() -> mirror.handover.target().partition(index).tidy());
        }

        @Override
        public long size() {
            return own.size();
        }

        @Override
        public long expiringSize() {
            return own.expiringSize();
        }

        @Override
        public long position(Key key) {
            return own.position(key);
        }

        @Override
        public long scan(long from, int count, Consumer<Entry> visitor) {
            return own.scan(from, count, visitor);
        }

        @Override
        public Entry random(RandomGenerator random) {
            return own.random(random);
        }

        @Override
        public List<Bytes> due(long now, int limit) {
            return own.due(now, limit);
        }
    }
}
