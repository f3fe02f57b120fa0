package io.mortise.engines.paged;

import io.mortise.api.setting.Setting;
import io.mortise.api.value.StreamValue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * When a block of a stream is full. The heap engine declares the two settings, and they apply here too, because they
 * decide what trimming with {@code ~} removes. Without them, Redis's defaults hold. The same goes for the length of
 * an element of a compact collection, which decides whether its order is kept.
 */
final class BlockLimits {

    private static final long DEFAULT_ENTRIES = 100;
    private static final long DEFAULT_BYTES = 4096;
    private static final int DEFAULT_COMPACT_LENGTH = 64;
    private static final long MOST_BYTES = 1 << 20;

    private volatile Function<String, @Nullable Setting<?>> settings = name -> null;

    /** From now on, looks the settings up by name. */
    void follow(Function<String, @Nullable Setting<?>> source) {
        settings = source;
    }

    /** Whether a block takes that many entries and bytes. A limit of 0 is none. */
    boolean allows(long entries, long bytes) {
        long maxEntries = maxEntries();
        long maxBytes = number("stream-node-max-bytes", DEFAULT_BYTES);
        return (maxEntries == 0 || entries <= maxEntries)
                && bytes < (maxBytes == 0 ? MOST_BYTES : Math.min(maxBytes, MOST_BYTES));
    }

    /** Whether a compact collection takes an element that long. The setting counts only where it has been raised. */
    boolean isCompact(int length, String setting) {
        return length <= DEFAULT_COMPACT_LENGTH || length <= number(setting, DEFAULT_COMPACT_LENGTH);
    }

    /** What {@link StreamValue#DEFAULT_TRIM_LIMIT} stands for. */
    long trimLimit() {
        long maxEntries = maxEntries();
        return 100 * (maxEntries == 0 ? DEFAULT_ENTRIES : Math.min(maxEntries, 10_000));
    }

    private long maxEntries() {
        return number("stream-node-max-entries", DEFAULT_ENTRIES);
    }

    private long number(String name, long fallback) {
        Setting<?> setting = settings.apply(name);
        return setting != null && setting.get() instanceof Long value ? value : fallback;
    }
}
