package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Key;
import io.mortise.api.memory.Census;
import io.mortise.api.value.Expiry;
import io.mortise.core.lock.PartitionLocks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What a governor sees and does, within a step that holds the gate. */
final class KernelCensus implements Census {

    /** Where fewer than one key in this many expires, the expiry index is asked rather than chance. */
    private static final int MAX_DRAWS = 16;

    private final Step step;
    private final Databases databases;
    private long bytesFreed;

    KernelCensus(Step step) {
        this.step = step;
        this.databases = step.databases;
    }

    @Override
    public long bytesUsed() {
        return databases.budget().bytesUsed();
    }

    @Override
    public long bytesOnHeap() {
        return databases.all().stream()
                .map(Database::contents)
                .filter(contents -> contents.wasEverFilled() && !contents.engine.isPersistent())
                .mapToLong(contents -> contents.store.bytesUsed())
                .sum();
    }

    @Override
    public List<Candidate> sample(int count, boolean expiringOnly) {
        List<Source> sources = sources(expiringOnly);
        long[] ends = sources.stream().mapToLong(Source::end).toArray();
        List<Candidate> drawn = new ArrayList<>(count);
        while (ends.length > 0 && drawn.size() < count) {
            int found = Arrays.binarySearch(ends, 1 + step.random().nextLong(ends[ends.length - 1]));
            Source source = sources.get(found < 0 ? ~found : found);
            Entry entry = expiringOnly ? anyExpiring(source.partition) : source.partition.random(step.random());
            drawn.add(new Candidate(
                    source.database, entry.name().copy(), databases.usage.coldness(entry), entry.expiresAt()));
        }
        return drawn;
    }

    @Override
    public long evict(Candidate candidate) {
        Database database = databases.get(candidate.database());
        Key key = databases.keys().of(candidate.name());
        Entry entry = database.contents().partitionOf(key).find(key);
        if (entry == null) {
            return 0;
        }
        long freed = entry.bytesUsed();
        Reaper.evict(step, database, key, entry);
        bytesFreed += freed;
        return freed;
    }

    /** About how many bytes have been evicted through this census. */
    long bytesFreed() {
        return bytesFreed;
    }

    private List<Source> sources(boolean expiringOnly) {
        List<Source> sources = new ArrayList<>();
        long end = 0;
        for (Database database : databases.all()) {
            for (int index = 0; database.contents().wasEverFilled() && index < PartitionLocks.COUNT; index++) {
                Partition partition = database.contents().store.partition(index);
                long keys = expiringOnly ? partition.expiringSize() : partition.size();
                if (keys > 0) {
                    end += keys;
                    sources.add(new Source(database.index, partition, end));
                }
            }
        }
        return sources;
    }

    private Entry anyExpiring(Partition partition) {
        for (int draw = 0; draw < MAX_DRAWS && partition.expiringSize() * MAX_DRAWS >= partition.size(); draw++) {
            Entry entry = partition.random(step.random());
            if (entry.expiresAt() != Expiry.NEVER) {
                return entry;
            }
        }
        return oneOfTheFirstToExpire(partition, MAX_DRAWS);
    }

    /** The expiry index also has the hashes of which only fields expire, so it may have to be read further. */
    private Entry oneOfTheFirstToExpire(Partition partition, int limit) {
        List<Bytes> names = partition.due(Long.MAX_VALUE, limit);
        int first = step.random().nextInt(Math.max(1, names.size()));
        for (int offset = 0; offset < names.size(); offset++) {
            Entry entry = partition.find(databases.keys().of(names.get((first + offset) % names.size())));
            if (entry != null && entry.expiresAt() != Expiry.NEVER) {
                return entry;
            }
        }
        return names.size() < limit ? lastToExpire(partition) : oneOfTheFirstToExpire(partition, limit * MAX_DRAWS);
    }

    /** A key that expires at the very last millisecond is never due. */
    private Entry lastToExpire(Partition partition) {
        return Stream.generate(() -> partition.random(step.random()))
                .filter(entry -> entry.expiresAt() != Expiry.NEVER)
                .findFirst()
                .orElseThrow();
    }

    /** A partition, with the number of keys in it and in those before it. */
    private record Source(int database, Partition partition, long end) {}
}
