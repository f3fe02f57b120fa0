package io.mortise.engines.rocksdb;

import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;

/** Loads RocksDB's native library, once. */
final class NativeLibrary {

    /** RocksDB's loader must not be called again after a failure: it would wait for ever for the first attempt. */
    private static final @Nullable String FAILURE = tryToLoad();

    private NativeLibrary() {}

    /** Throws if the library does not load on this platform. */
    static void load() {
        if (FAILURE != null) {
            throw new IllegalStateException(
                    "The engine rocksdb cannot run here, since its native library does not load: " + FAILURE);
        }
    }

    private static @Nullable String tryToLoad() {
        try {
            RocksDB.loadLibrary();
            return null;
        } catch (RuntimeException | LinkageError e) {
            return e.toString();
        }
    }
}
