package io.mortise.persistence;

import java.time.InstantSource;
import java.util.Locale;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How far loading has come, for {@code INFO} and the log. It is safe to read on any thread. */
final class LoadProgress {
    private static final Logger LOG = LoggerFactory.getLogger(LoadProgress.class);
    private static final long LOG_MILLIS = 2000;

    private final InstantSource clock;
    private volatile boolean loading = true;
    private volatile long startedAt;
    private volatile long totalBytes;
    private volatile long loadedBytes;
    private volatile long loadedKeys;
    private volatile long expiredKeys;
    private long loggedAt;

    LoadProgress(InstantSource clock) {
        this.clock = clock;
        this.startedAt = clock.millis();
    }

    boolean isLoading() {
        return loading;
    }

    void begin(long bytes) {
        loading = true;
        startedAt = clock.millis();
        loggedAt = startedAt;
        totalBytes = bytes;
        loadedBytes = 0;
    }

    void reach(long bytes) {
        loadedBytes = bytes;
        if (clock.millis() - loggedAt >= LOG_MILLIS) {
            loggedAt = clock.millis();
            LOG.info("Loading: {}% of {} bytes, about {} s to go", (int) percent(), totalBytes, secondsLeft());
        }
    }

    void countKeys(long loaded, long expired) {
        loadedKeys = loaded;
        expiredKeys = expired;
    }

    long totalBytes() {
        return totalBytes;
    }

    long elapsedMillis() {
        return clock.millis() - startedAt;
    }

    void end() {
        loading = false;
    }

    void report(BiConsumer<String, Object> fields) {
        fields.accept("loading", loading ? 1 : 0);
        fields.accept("async_loading", 0);
        fields.accept("rdb_last_load_keys_expired", expiredKeys);
        fields.accept("rdb_last_load_keys_loaded", loadedKeys);
        if (loading) {
            fields.accept("loading_start_time", startedAt / 1000);
            fields.accept("loading_total_bytes", totalBytes);
            fields.accept("loading_loaded_bytes", loadedBytes);
            fields.accept("loading_loaded_perc", String.format(Locale.ROOT, "%.2f", percent()));
            fields.accept("loading_eta_seconds", secondsLeft());
        }
    }

    private double percent() {
        return 100.0 * loadedBytes / Math.max(1, totalBytes);
    }

    private long secondsLeft() {
        return loadedBytes == 0 ? 1 : (long) (elapsedMillis() / 1000.0 * (totalBytes - loadedBytes) / loadedBytes);
    }
}
