package io.mortise.engines.paged;

import io.mortise.api.setting.Setting;
import io.mortise.engines.common.EncodingLimit;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The value of each {@link EncodingLimit} in a paged engine. The heap engine publishes the settings. Without that engine,
 * Redis's defaults apply.
 */
final class PagedLimits implements ToLongFunction<EncodingLimit> {

    private volatile Function<String, @Nullable Setting<?>> settings = name -> null;

    /** From now on, looks the settings up by name in the source. */
    void follow(Function<String, @Nullable Setting<?>> source) {
        settings = source;
    }

    /**
     * The stream settings apply because they decide what trimming with {@code ~} removes. A raised limit on the length
     * of an element applies because it decides whether a collection keeps its order. The other limits are fixed.
     */
    @Override
    public long applyAsLong(EncodingLimit limit) {
        return switch (limit) {
            case STREAM_BLOCK_ENTRIES, STREAM_BLOCK_BYTES -> configured(limit);
            case HASH_VALUE, SET_VALUE, SORTED_SET_VALUE -> Math.max(limit.defaultValue(), configured(limit));
            case HASH_ENTRIES, INTSET_ENTRIES, SET_ENTRIES, SORTED_SET_ENTRIES, LIST_SIZE -> limit.defaultValue();
        };
    }

    private long configured(EncodingLimit limit) {
        Setting<?> setting = settings.apply(limit.settingName());
        return setting != null && setting.get() instanceof Long value ? value : limit.defaultValue();
    }
}
