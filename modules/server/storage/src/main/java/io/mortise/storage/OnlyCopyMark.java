package io.mortise.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file that is there while no dump or append-only file could rebuild the stores. After a crash it keeps them from
 * being deleted, whatever the settings say by then. Its content is zeros, which hold room on the disk for the small files
 * that a clean shutdown has to write.
 */
final class OnlyCopyMark {

    private static final Logger LOG = LoggerFactory.getLogger(OnlyCopyMark.class);
    private static final int RESERVE_BYTES = 4 << 20;

    private final StoresFolder folder;
    private final Path file;
    private boolean wanted;

    OnlyCopyMark(StoresFolder folder) {
        this.folder = folder;
        this.file = folder.path.resolve("only-copy");
    }

    boolean isThere() {
        return Files.exists(file);
    }

    /** Sets or removes the mark, or notes it for when the folder is claimed. A full disk does not stop the server. */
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

    /** Sets a mark that was asked for before the folder was claimed. */
    synchronized void catchUp() {
        if (wanted) {
            set(true);
        }
    }

    /** Gives the room back to the disk, and leaves the mark. */
    synchronized void freeRoom() throws IOException {
        if (isThere()) {
            Files.write(file, new byte[0]);
        }
    }
}
