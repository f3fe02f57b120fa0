package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Key;
import io.mortise.core.memory.MemoryBudget;
import io.mortise.core.memory.UsageTracker;
import io.mortise.core.store.KeyHasher;
import io.mortise.spi.memory.EvictionContext;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** Lets the eviction policy review the data, on one thread that holds the gate. */
public final class Evictor implements EvictionContext {

    private final Databases databases;
    private final MemoryBudget budget;
    private final KeyHasher hasher;
    private final UsageTracker usage;
    private final KeyRemover remover;
    private final RandomGenerator random = new SplittableRandom();
    private long bytesFreed;

    public Evictor(Databases databases, MemoryBudget budget, KeyHasher hasher, UsageTracker usage, KeyRemover remover) {
        this.databases = databases;
        this.budget = budget;
        this.hasher = hasher;
        this.usage = usage;
        this.remover = remover;
    }

    /** Asks the policy. The caller then commits the thread's atomic unit. */
    public void review() {
        bytesFreed = 0;
        budget.review(this, () -> bytesFreed);
    }

    @Override
    public long bytesUsed() {
        return budget.bytesUsed();
    }

    @Override
    public long bytesOnHeap() {
        return budget.bytesOnHeap();
    }

    @Override
    public int databaseCount() {
        return databases.count();
    }

    @Override
    public List<Partition> partitions(int database) {
        return databases.get(database).store().partitions();
    }

    @Override
    public Key key(Bytes name) {
        return hasher.key(name);
    }

    @Override
    public int evictionScore(Entry entry) {
        return usage.coldness(entry);
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    public long evict(int index, Bytes name) {
        Database database = databases.get(index);
        Key key = hasher.key(name);
        Entry entry = database.store().partitionOf(key).find(key);
        if (entry == null) {
            return 0;
        }
        long freed = entry.bytesUsed();
        remover.evict(database, key, entry);
        bytesFreed += freed;
        return freed;
    }
}
