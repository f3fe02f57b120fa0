package io.mortise.storage;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.PrefetchedKeys;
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
        this.source = mirror.migration.source();
    }

    @Override
    public Partition partition(int index) {
        return new MirroredPartition(index, source.partition(index));
    }

    @Override
    public PrefetchedKeys prefetch(int[] slots, long[] hashes, int count) {
        source.prefetch(slots, hashes, count);
        return PrefetchedKeys.NONE; // The source's own entries would not repeat their changes in the target.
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
    public long bytesUsed(int partition) {
        return source.bytesUsed(partition);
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

    /**
     * Scans and samples return the old store's own entries, because the kernel changes only entries from {@code find}.
     */
    private final class MirroredPartition implements Partition {

        private final int index;
        private final Partition original;

        MirroredPartition(int index, Partition original) {
            this.index = index;
            this.original = original;
        }

        @Override
        public @Nullable Entry find(Key key) {
            Entry entry = original.find(key);
            return entry == null ? null : new MirroredEntry(mirror, key, entry);
        }

        @Override
        public Entry create(Key key, ValueType type) {
            Entry entry = original.create(key, type);
            mirror.attempt(() -> mirror.target(key).create(key, type).commit());
            return new MirroredEntry(mirror, key, entry);
        }

        @Override
        public Entry createString(Key key, Bytes value, long expiresAt) {
            Entry entry = original.createString(key, value, expiresAt);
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
            original.tidy();
            mirror.attempt(() -> mirror.migration.target().partition(index).tidy());
        }

        @Override
        public long size() {
            return original.size();
        }

        @Override
        public long expiringSize() {
            return original.expiringSize();
        }

        @Override
        public long position(Key key) {
            return original.position(key);
        }

        @Override
        public long scan(long from, int count, Consumer<Entry> visitor) {
            return original.scan(from, count, visitor);
        }

        @Override
        public Entry random(RandomGenerator random) {
            return original.random(random);
        }

        @Override
        public List<Bytes> due(long now, int limit) {
            return original.due(now, limit);
        }
    }
}
