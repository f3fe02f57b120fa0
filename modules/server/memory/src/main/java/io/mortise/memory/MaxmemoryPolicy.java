package io.mortise.memory;

import io.mortise.api.engine.Entry;
import io.mortise.api.setting.Format;
import io.mortise.spi.memory.EvictionContext;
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

    /** A number that is higher for a better victim. */
    long score(EvictionContext context, Entry entry) {
        return isRandom() ? 0 : this == VOLATILE_TTL ? -entry.expiresAt() : context.evictionScore(entry);
    }

    boolean isRandom() {
        return this == VOLATILE_RANDOM || this == ALLKEYS_RANDOM;
    }
}
