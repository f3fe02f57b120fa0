package io.mortise.memory;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.value.Expiry;
import io.mortise.spi.memory.EvictionContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Draws random keys from all databases as candidates for eviction. Every key is about as likely as any other. */
final class EvictionSampler {

    /** If fewer than one key in this many has an expiry time, keys are taken from the expiry index, not at random. */
    private static final int MAX_DRAWS = 16;

    private final EvictionContext context;

    EvictionSampler(EvictionContext context) {
        this.context = context;
    }

    /**
     * Returns this many random keys, perhaps with repeats, or none if there is no such key. The list may be changed.
     */
    List<Candidate> sample(int count, boolean expiringOnly) {
        List<Source> sources = sources(expiringOnly);
        long[] ends = sources.stream().mapToLong(Source::end).toArray();
        List<Candidate> drawn = new ArrayList<>(count);
        while (ends.length > 0 && drawn.size() < count) {
            int found = Arrays.binarySearch(ends, 1 + context.random().nextLong(ends[ends.length - 1]));
            Source source = sources.get(found < 0 ? ~found : found);
            Entry entry = expiringOnly ? anyExpiring(source.partition) : source.partition.random(context.random());
            drawn.add(new Candidate(
                    source.database, entry.name().copy(), context.evictionScore(entry), entry.expiresAt()));
        }
        return drawn;
    }

    private List<Source> sources(boolean expiringOnly) {
        List<Source> sources = new ArrayList<>();
        long end = 0;
        for (int database = 0; database < context.databaseCount(); database++) {
            for (Partition partition : context.partitions(database)) {
                long keys = expiringOnly ? partition.expiringSize() : partition.size();
                if (keys > 0) {
                    end += keys;
                    sources.add(new Source(database, partition, end));
                }
            }
        }
        return sources;
    }

    private Entry anyExpiring(Partition partition) {
        for (int draw = 0; draw < MAX_DRAWS && partition.expiringSize() * MAX_DRAWS >= partition.size(); draw++) {
            Entry entry = partition.random(context.random());
            if (entry.expiresAt() != Expiry.NEVER) {
                return entry;
            }
        }
        return oneOfTheFirstToExpire(partition, MAX_DRAWS);
    }

    /** The expiry index also lists hashes in which only fields expire, so more of it may have to be read. */
    private Entry oneOfTheFirstToExpire(Partition partition, int limit) {
        List<Bytes> names = partition.due(Long.MAX_VALUE, limit);
        int first = context.random().nextInt(Math.max(1, names.size()));
        for (int offset = 0; offset < names.size(); offset++) {
            Entry entry = partition.find(context.key(names.get((first + offset) % names.size())));
            if (entry != null && entry.expiresAt() != Expiry.NEVER) {
                return entry;
            }
        }
        return names.size() < limit ? lastToExpire(partition) : oneOfTheFirstToExpire(partition, limit * MAX_DRAWS);
    }

    /** A key that expires at the very last millisecond is never due. */
    private Entry lastToExpire(Partition partition) {
        return Stream.generate(() -> partition.random(context.random()))
                .filter(entry -> entry.expiresAt() != Expiry.NEVER)
                .findFirst()
                .orElseThrow();
    }

    /**
     * A key that could be evicted.
     *
     * @param coldness see {@link EvictionContext#evictionScore}
     */
    record Candidate(int database, Bytes name, int coldness, long expiresAt) {}

    /** A partition, with the number of keys in it and in those before it. */
    private record Source(int database, Partition partition, long end) {}
}
