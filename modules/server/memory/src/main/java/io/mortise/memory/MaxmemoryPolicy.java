package io.mortise.memory;

import io.mortise.api.setting.Format;
import io.mortise.memory.EvictionSampler.Candidate;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The values of {@code maxmemory-policy}. The constants are in the order in which Redis lists them. */
enum MaxmemoryPolicy {
    VOLATILE_LRU,
    VOLATILE_LFU,
    VOLATILE_RANDOM,
    VOLATILE_TTL,
    ALLKEYS_LRU,
    ALLKEYS_LFU,
    ALLKEYS_RANDOM,
    NOEVICTION;

    static Format<MaxmemoryPolicy> format() {
        return Format.of(MaxmemoryPolicy::parse, Format.choice(MaxmemoryPolicy.class)::print);
    }

    /** Redis 8 can also evict the least recently modified key. Mortise does not keep that time, and takes the last use. */
    private static MaxmemoryPolicy parse(String text) {
        String known = text.replaceFirst("(?i)-lrm$", "-lru");
        MaxmemoryPolicy policy = Format.choice(MaxmemoryPolicy.class).parse(known);
        if (!known.equals(text)) {
            LoggerFactory.getLogger(MaxmemoryPolicy.class)
                    .warn("maxmemory-policy {} works as {} in Mortise", text, known);
        }
        return policy;
    }

    boolean isVolatileOnly() {
        return switch (this) {
            case VOLATILE_LRU, VOLATILE_LFU, VOLATILE_RANDOM, VOLATILE_TTL -> true;
            case ALLKEYS_LRU, ALLKEYS_LFU, ALLKEYS_RANDOM, NOEVICTION -> false;
        };
    }

    boolean isLfu() {
        return this == VOLATILE_LFU || this == ALLKEYS_LFU;
    }

    /** The order in which keys are evicted, or null for random eviction. */
    @Nullable
    Comparator<Candidate> order() {
        return switch (this) {
            case VOLATILE_LRU, VOLATILE_LFU, ALLKEYS_LRU, ALLKEYS_LFU ->
                Comparator.comparingInt(Candidate::coldness).reversed();
            case VOLATILE_TTL -> Comparator.comparingLong(Candidate::expiresAt);
            case VOLATILE_RANDOM, ALLKEYS_RANDOM, NOEVICTION -> null;
        };
    }
}
