package io.mortise.persistence;

import io.mortise.spi.io.LockFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Keeps a second server out of the data folder. The operating system releases it when the process ends. */
final class FolderLock implements Closeable {

    private final Path folder;
    private final Path file;
    private @Nullable LockFile held;

    FolderLock(Path folder) {
        this.folder = folder;
        this.file = folder.resolve("mortise.lock");
    }

    /** Takes the lock, unless it is already held. */
    synchronized void acquire() throws IOException {
        if (held == null) {
            held = LockFile.acquire(file, folder);
        }
    }

    /** Fails if another server has the lock, and writes nothing. */
    void requireFree() throws IOException {
        if (Files.exists(file)) {
            LockFile.acquire(file, folder).close();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        try (LockFile lock = held) {
            if (lock != null) {
                held = null;
                Files.deleteIfExists(file);
            }
        }
    }
}
