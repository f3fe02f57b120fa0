package io.mortise.memory;

import io.mortise.memory.EvictionSampler.Candidate;
import io.mortise.spi.memory.EvictionContext;
import io.mortise.spi.memory.EvictionPolicy;
import java.util.List;

/**
 * Evicts keys to keep the data within a limit. Each round of eviction stops the other threads, so it frees a little
 * more than is needed, and the following writes run without one. It evicts the coldest few keys of one large sample,
 * which is closer to the true order than taking the coldest key of each of many small samples.
 *
 * @param limit the maximum size of the data, in bytes
 * @param heapLimit the maximum size of the data on the Java heap, for a policy that evicts
 * @param samples half the number of keys that are sampled for each evicted key
 */
record SampledEviction(long limit, long heapLimit, MaxmemoryPolicy policy, int samples) implements EvictionPolicy {

    /** With less room than this not even a small key fits. */
    private static final int SMALL_KEY = 64;

    private static final int SLACK_SHARE = 128;
    private static final int MAX_SLACK = 128 << 10;
    private static final int KEYS_PER_SAMPLE = 16;
    private static final int MAX_SAMPLES_PER_REVIEW = 64;

    /** The size of writes is only estimated, so at most half of the free room is granted at a time. */
    @Override
    public long enforceLimit(EvictionContext context) {
        long used = context.bytesUsed();
        long room = limit - used;
        if (policy == MaxmemoryPolicy.NOEVICTION) {
            return credit(room);
        }
        if (heapLimit < limit) {
            room = Math.min(room, heapLimit - context.bytesOnHeap());
        }
        long slack = Math.max(2L * SMALL_KEY, Math.min(limit / SLACK_SHARE, MAX_SLACK));
        return room < slack / 2 ? makeRoom(context, room, slack) : credit(room);
    }

    private long makeRoom(EvictionContext context, long present, long wanted) {
        long room = present;
        EvictionSampler sampler = new EvictionSampler(context, policy);
        for (int round = 0; round < MAX_SAMPLES_PER_REVIEW; round++) {
            List<Candidate> victims = sampler.victims(
                    policy.isRandom() ? KEYS_PER_SAMPLE : KEYS_PER_SAMPLE * 2 * samples, KEYS_PER_SAMPLE);
            for (int next = 0; next < victims.size() && room < wanted; next++) {
                room += context.evict(
                        victims.get(next).database(), victims.get(next).name());
            }
            if (victims.isEmpty() || room >= wanted) {
                return credit(room);
            }
        }
        return room < SMALL_KEY ? UNFINISHED : credit(room);
    }

    private static long credit(long room) {
        return room < SMALL_KEY ? OVER_LIMIT : room / 2;
    }
}
