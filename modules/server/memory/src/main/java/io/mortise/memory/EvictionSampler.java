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

/**
 * Draws random keys from all databases as candidates for eviction. Every key is about as likely as any other.
 *
 * <p>Keys are drawn in runs of neighbours in a partition's walk. The walk goes by hash, so neighbours have nothing in
 * common, and an engine reads a run much faster than as many single keys.
 */
final class EvictionSampler {

    /** If fewer than one key in this many has an expiry time, keys are taken from the expiry index, not at random. */
    private static final int MAX_DRAWS = 16;

    private static final int KEYS_PER_RUN = 40;

    private final EvictionContext context;
    private final MaxmemoryPolicy policy;
    private List<Source> sources = List.of();
    private long[] ends = {};

    /** A sampler is for one call of the eviction policy. */
    EvictionSampler(EvictionContext context, MaxmemoryPolicy policy) {
        this.context = context;
        this.policy = policy;
        findSources();
    }

    /** Looks at about that many keys, and returns the best few victims, the best first. It returns none if there is none. */
    List<Candidate> victims(int sampled, int wanted) {
        Victims victims = new Victims(wanted);
        while (victims.offered < sampled && ends.length > 0) {
            int found = Arrays.binarySearch(ends, 1 + context.random().nextLong(ends[ends.length - 1]));
            Source source = sources.get(found < 0 ? ~found : found);
            if (eligibleKeys(source.partition) == 0) {
                findSources();
            } else {
                drawRun(source, Math.min(KEYS_PER_RUN, sampled - victims.offered), victims);
            }
        }
        return victims.best;
    }

    private void findSources() {
        sources = new ArrayList<>();
        long end = 0;
        for (int database = 0; database < context.databaseCount(); database++) {
            for (Partition partition : context.partitions(database)) {
                long keys = eligibleKeys(partition);
                if (keys > 0) {
                    end += keys;
                    sources.add(new Source(database, partition, end));
                }
            }
        }
        ends = sources.stream().mapToLong(Source::end).toArray();
    }

    private long eligibleKeys(Partition partition) {
        return policy.isVolatileOnly() ? partition.expiringSize() : partition.size();
    }

    /** A run is a small part of its partition, so that the keys of a small database are drawn evenly too. */
    private void drawRun(Source source, int most, Victims victims) {
        Partition partition = source.partition;

        if (eligibleKeys(partition) * MAX_DRAWS >= partition.size()) {
            Entry first = partition.random(context.random());
            int length = (int) Math.min(most, partition.size() / KEYS_PER_RUN);
            if (length > 1) {
                partition.scan(
                        partition.position(context.key(first.name())),
                        length,
                        entry -> victims.offer(source.database, entry));
            } else {
                victims.offer(source.database, first);
            }
        } else {
            victims.offer(source.database, oneOfTheFirstToExpire(partition, MAX_DRAWS));
        }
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
     * @param score is higher for a better victim
     */
    record Candidate(int database, Bytes name, long score) {}

    /** A partition, with the number of keys in it and in those before it. */
    private record Source(int database, Partition partition, long end) {}

    /** The best of the entries that have been offered. Most are passed over without a copy of their name. */
    private final class Victims {

        private final List<Candidate> best = new ArrayList<>();
        private final int wanted;
        private int offered;

        Victims(int wanted) {
            this.wanted = wanted;
        }

        void offer(int database, Entry entry) {
            if (policy.isVolatileOnly() && entry.expiresAt() == Expiry.NEVER) {
                return;
            }
            offered++;
            long score = policy.score(context, entry);
            int place = best.size();
            while (place > 0 && best.get(place - 1).score() < score) {
                place--;
            }
            if (place < wanted) {
                best.add(place, new Candidate(database, entry.name().copy(), score));
                if (best.size() > wanted) {
                    best.remove(wanted);
                }
            }
        }
    }
}
