package io.mortise.engines.heap;

import io.mortise.api.engine.Hasher;
import io.mortise.api.engine.PrefetchedKeys;
import io.mortise.api.engine.Store;
import io.mortise.api.engine.StoreContext;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.heap.index.IndexPrefetch;
import io.mortise.engines.heap.memory.Slabs;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One database: partitions, each made on first use, and the slabs that they share. */
final class HeapStore implements Store {

    private final Hasher hasher;
    private final EncodingRules encodingRules;
    private final @Nullable HeapPartition[] partitions;
    private volatile Slabs slabs = new Slabs();

    /** Keeps the compiler from dropping the loads of a prefetch. It is almost never written, so threads do not contend for it. */
    @SuppressWarnings("UnusedVariable")
    private long sink;

    HeapStore(StoreContext context, EncodingRules encodingRules) {
        this.hasher = context.hasher();
        this.encodingRules = encodingRules;
        this.partitions = new HeapPartition[context.partitions()];
    }

    @Override
    public HeapPartition partition(int index) {
        HeapPartition partition = partitions[index];
        return partition != null ? partition : createPartition(index);
    }

    /**
     * Java has no prefetch instruction, so this reads the memory. The loops that miss the cache do not branch on what they read,
     * which lets the processor run ahead and have many misses under way at once.
     */
    @Override
    public PrefetchedKeys prefetch(int[] slots, long[] hashes, int count) {
        IndexPrefetch lookups = new IndexPrefetch(count);
        long[] versions = new long[count];
        for (int index = 0; index < count; index++) {
            HeapPartition partition = partitions[slots[index] & (partitions.length - 1)];
            if (partition != null) {
                versions[index] = partition.version();
                lookups.locate(index, partition.keys(), hashes[index]);
            }
        }
        long loaded = lookups.touchSlots();
        long[] pointers = lookups.findPointers();
        loaded += RecordPrefetch.touch(slabs, pointers);
        if (loaded == Long.MIN_VALUE) {
            sink = loaded;
        }
        return (index, key) ->
                partition(key.partition(partitions.length)).findAt(pointers[index], versions[index], key);
    }

    @Override
    public boolean hasChores(int index, long now) {
        HeapPartition partition = partitions[index];
        return partition != null && partition.hasChores(now);
    }

    @Override
    public long bytesUsed() {
        return partitions().stream().mapToLong(HeapPartition::bytesUsed).sum();
    }

    @Override
    public long bytesUsed(int index) {
        HeapPartition partition = partitions[index];
        return partition == null ? 0 : partition.bytesUsed();
    }

    /** Leaves everything to the garbage collector, even if the store itself is still referred to. */
    @Override
    public void close() {
        Arrays.fill(partitions, null);
        slabs = new Slabs();
    }

    /** The partitions that have been used. */
    List<HeapPartition> partitions() {
        return Arrays.stream(partitions).filter(Objects::nonNull).toList();
    }

    Slabs slabs() {
        return slabs;
    }

    private HeapPartition createPartition(int index) {
        HeapPartition partition = new HeapPartition(index, slabs, hasher, encodingRules);
        partitions[index] = partition;
        return partition;
    }
}
