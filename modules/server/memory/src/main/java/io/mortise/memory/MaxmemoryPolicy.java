package io.mortise.memory;

import io.mortise.api.engine.Entry;
import io.mortise.spi.memory.EvictionContext;

/** The values of {@code maxmemory-policy}. The constants are in the order in which Redis lists them. */
enum MaxmemoryPolicy {
    VOLATILE_LRU,
    VOLATILE_LFU,
    VOLATILE_RANDOM,
    VOLATILE_TTL,
    VOLATILE_LRM,
    ALLKEYS_LRU,
    ALLKEYS_LFU,
    ALLKEYS_RANDOM,
    ALLKEYS_LRM,
    NOEVICTION;

    boolean isVolatileOnly() {
        return switch (this) {
            case VOLATILE_LRU, VOLATILE_LFU, VOLATILE_RANDOM, VOLATILE_TTL, VOLATILE_LRM -> true;
            case ALLKEYS_LRU, ALLKEYS_LFU, ALLKEYS_RANDOM, ALLKEYS_LRM, NOEVICTION -> false;
        };
    }

    /** Whether the least recently modified key goes first. */
    boolean isLrm() {
        return this == VOLATILE_LRM || this == ALLKEYS_LRM;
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
