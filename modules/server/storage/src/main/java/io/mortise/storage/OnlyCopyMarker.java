package io.mortise.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A marker file that exists while the stores hold the only copy of their data. After a crash it keeps them from being
 * deleted, even if the settings have changed. It is filled with zeros to reserve disk space for the small files that a
 * clean shutdown must write.
 */
final class OnlyCopyMarker {

    private static final Logger LOG = LoggerFactory.getLogger(OnlyCopyMarker.class);
    private static final int RESERVE_BYTES = 4 << 20;

    private final StoresFolder folder;
    private final Path file;
    private boolean wanted;

    OnlyCopyMarker(StoresFolder folder) {
        this.folder = folder;
        this.file = folder.path.resolve("only-copy");
    }

    boolean isThere() {
        return Files.exists(file);
    }

    /**
     * Creates or deletes the marker. Before the folder is locked, it only remembers the wish. A failure is only logged.
     */
    synchronized void set(boolean isOnlyCopy) {
        wanted = isOnlyCopy;
        try {
            if (folder.isClaimed() && !isOnlyCopy) {
                Files.deleteIfExists(file);
            } else if (folder.isClaimed() && file.toFile().length() < RESERVE_BYTES) {
                Files.write(file, new byte[RESERVE_BYTES]);
            }
        } catch (IOException e) {
            LOG.warn("Cannot write {}: {}", file, e.toString());
        }
    }

    /** Creates the marker if it was requested before the folder was locked. */
    synchronized void catchUp() {
        if (wanted) {
            set(true);
        }
    }

    /** Frees the reserved disk space, and leaves the marker in place. */
    synchronized void freeRoom() throws IOException {
        if (isThere()) {
            Files.write(file, new byte[0]);
        }
    }
}
