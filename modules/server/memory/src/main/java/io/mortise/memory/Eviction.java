package io.mortise.memory;

import io.mortise.memory.EvictionSampler.Candidate;
import io.mortise.spi.memory.EvictionContext;
import io.mortise.spi.memory.EvictionPolicy;
import java.util.Comparator;
import java.util.List;

/**
 * Keeps the data within a limit. Every review stops the other threads, so it evicts a little more than it must, and the
 * writes that follow run undisturbed. The keys that go are the coldest few of a large sample, which comes closer to the
 * true order than the coldest one of a small sample, many times over.
 *
 * @param limit the most bytes of data
 * @param heapLimit the most of them on the Java heap, for a policy that evicts
 * @param samples half the number of keys that are looked at for each one that goes
 */
record Eviction(long limit, long heapLimit, Policy policy, int samples) implements EvictionPolicy {

    /** With less room than this not even a small key fits. */
    private static final int SMALL_KEY = 64;

    private static final int SLACK_SHARE = 128;
    private static final int MAX_SLACK = 128 << 10;
    private static final int KEYS_PER_SAMPLE = 16;
    private static final int MAX_SAMPLES_PER_REVIEW = 64;

    /** Writes are only estimated, so no more than half the room is given out at a time. */
    @Override
    public long enforceLimit(EvictionContext context) {
        long used = context.bytesUsed();
        long room = limit - used;
        if (policy == Policy.NOEVICTION) {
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
        for (int round = 0; round < MAX_SAMPLES_PER_REVIEW; round++) {
            List<Candidate> victims = victims(context);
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

    private List<Candidate> victims(EvictionContext context) {
        Comparator<Candidate> order = policy.order();
        if (order == null) {
            return new EvictionSampler(context).sample(KEYS_PER_SAMPLE, policy.sparesKeysWithoutExpiry());
        }
        List<Candidate> sample =
                new EvictionSampler(context).sample(KEYS_PER_SAMPLE * 2 * samples, policy.sparesKeysWithoutExpiry());
        sample.sort(order);
        return sample.subList(0, Math.min(KEYS_PER_SAMPLE, sample.size()));
    }

    private static long credit(long room) {
        return room < SMALL_KEY ? OVER_LIMIT : room / 2;
    }
}
