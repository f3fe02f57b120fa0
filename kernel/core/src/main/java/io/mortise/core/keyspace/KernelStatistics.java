package io.mortise.core.keyspace;

import io.mortise.api.engine.Partition;
import io.mortise.api.value.Expiry;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.statistics.ServerCounters;
import io.mortise.core.store.LockedStore;
import io.mortise.spi.statistics.Counter;
import io.mortise.spi.statistics.ServerStatistics;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Reads the kernel's counters for bundles, without the gate. */
public final class KernelStatistics implements ServerStatistics {

    private final ServerCounters counters;
    private final Databases databases;
    private final ServerClock clock;

    public KernelStatistics(ServerCounters counters, Databases databases, ServerClock clock) {
        this.counters = counters;
        this.databases = databases;
        this.clock = clock;
    }

    @Override
    public long total(Counter counter) {
        return counters.total(counter);
    }

    @Override
    public double inputBytesPerSecond() {
        return counters.inputBytesPerSecond();
    }

    @Override
    public double outputBytesPerSecond() {
        return counters.outputBytesPerSecond();
    }

    @Override
    public DatabaseStatistics database(int index) {
        Database database = databases.get(index);
        LockedStore store = database.store();
        return new DatabaseStatistics(
                store.counts().keys(),
                store.counts().expiringKeys(),
                database.watches().keyCount(),
                database.waitQueues().keyCount(),
                database.waitQueues().deleteWaitKeyCount(),
                store.engineStore().unreclaimed());
    }

    @Override
    public long averageTimeToLive(int database) {
        LockedStore store = databases.get(database).store();
        long now = clock.now();
        return (long) IntStream.range(0, PartitionLocks.COUNT)
                .filter(store.counts()::hasExpiringKeys)
                .mapToLong(partition -> sampleExpiry(store, partition))
                .filter(time -> time > now)
                .mapToDouble(time -> time - now)
                .average()
                .orElse(0);
    }

    /** A partition that is busy is left out of the sample. */
    private static long sampleExpiry(LockedStore store, int index) {
        if (!store.locks().tryLock(index)) {
            return Expiry.NEVER;
        }
        try {
            Partition partition = store.store().partition(index);
            return partition.size() == 0
                    ? Expiry.NEVER
                    : partition.random(ThreadLocalRandom.current()).expiresAt();
        } finally {
            store.locks().unlock(index);
        }
    }
}
