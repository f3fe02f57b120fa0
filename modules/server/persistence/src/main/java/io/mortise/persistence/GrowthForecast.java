package io.mortise.persistence;

import io.mortise.spi.storage.Storage;

/**
 * Tells the engines how much their stores will grow while files are loaded. It assumes that the rest of the files adds
 * keys at the same rate as the last part did.
 */
final class GrowthForecast {

    /** A new forecast is made after each such fraction of the files. */
    private static final int PARTS = 32;

    /** The rest may belong to another database, or only overwrite keys. This limits the space that a wrong forecast wastes. */
    private static final double MAX_FACTOR = 8;

    private final Storage storage;
    private final long[] lastKeys;
    private long lastBytes;

    GrowthForecast(Storage storage, int databases) {
        this.storage = storage;
        this.lastKeys = new long[databases];
    }

    boolean isDue(long loadedBytes, long totalBytes) {
        return loadedBytes - lastBytes > totalBytes / PARTS;
    }

    /** Needs the gate. */
    void update(long loadedBytes, long totalBytes) {
        double partsLeft = (double) (totalBytes - loadedBytes) / (loadedBytes - lastBytes);
        for (int database = 0; database < lastKeys.length; database++) {
            long keys = storage.size(database);
            if (keys > 0) {
                double expected = keys + Math.max(keys - lastKeys[database], 0) * partsLeft;
                storage.expectGrowth(database, Math.min(expected / keys, MAX_FACTOR));
            }
            lastKeys[database] = keys;
        }
        lastBytes = loadedBytes;
    }
}
