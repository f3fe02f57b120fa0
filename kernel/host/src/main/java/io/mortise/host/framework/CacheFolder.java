package io.mortise.host.framework;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The temporary folder of one OSGi framework. It is deleted when the framework closes.
 *
 * <p>A killed process cannot delete its folder, so the next start does. Each owner locks a file in its folder, and the
 * operating system releases that lock when the process ends. A folder whose lock is free is therefore abandoned.
 *
 * <p>A process recognizes its own folders by their names, and never opens their lock files. Closing any handle on a
 * file would release the process's lock on it.
 */
final class CacheFolder implements Closeable {

    private static final Logger LOG = LoggerFactory.getLogger(CacheFolder.class);

    private static final String PREFIX = "mortise-cache-";
    private static final String LOCK = "lock";

    private final Path path;
    private final FileChannel lock;
    private final boolean inTemporaryFolder;
    private Instant lastTouched = Instant.EPOCH;

    private CacheFolder(Path path, FileChannel lock, boolean inTemporaryFolder) {
        this.path = path;
        this.inTemporaryFolder = inTemporaryFolder;
        this.lock = lock;
    }

    /**
     * Creates a folder in the JVM's temporary directory, and deletes the abandoned folders there.
     *
     * @param fallback supplies the parent folder to use if the temporary directory is not writable
     */
    static CacheFolder create(Supplier<Path> fallback) throws IOException {
        try {
            return claim(Files.createTempDirectory(ownPrefix()), true);
        } catch (IOException first) {
            Path parent = fallback.get();
            try {
                return claim(Files.createTempDirectory(parent, ownPrefix()), false);
            } catch (IOException second) {
                second.addSuppressed(first);
                throw new IOException("neither the temporary folder nor " + parent + " can be written", second);
            }
        }
    }

    private static CacheFolder claim(Path path, boolean inTemporaryFolder) throws IOException {
        // The file is renamed only after it is locked, so that no other process finds the lock free.
        Path unlocked = path.resolve("unlocked");
        FileChannel lock = FileChannel.open(unlocked, CREATE_NEW, WRITE);
        lock.lock();
        Files.move(unlocked, path.resolve(LOCK));
        CacheFolder cache = new CacheFolder(path, lock, inTemporaryFolder);
        cache.deleteAbandonedSiblings();
        return cache;
    }

    /** The name includes the start time, because a restarted container gets the same process id again. */
    private static String ownPrefix() {
        ProcessHandle process = ProcessHandle.current();
        Instant start = process.info().startInstant().orElse(Instant.EPOCH);
        return PREFIX + process.pid() + "-" + start.toEpochMilli() + "-";
    }

    Path path() {
        return path;
    }

    boolean isInTemporaryFolder() {
        return inTemporaryFolder;
    }

    /** Updates the files' modification times, at most once an hour. Many systems delete old temporary files. */
    void touchFiles(Instant now) {
        if (Duration.between(lastTouched, now).abs().toHours() == 0) {
            return;
        }
        lastTouched = now;
        try {
            for (Path file : innermostFirst(path)) {
                // Setting the time would open and close the file, which releases the lock. A write updates the time
                // too.
                if (file.equals(path.resolve(LOCK))) {
                    lock.write(ByteBuffer.allocate(1), 0);
                } else {
                    Files.setLastModifiedTime(file, FileTime.from(now));
                }
            }
        } catch (IOException e) {
            LOG.warn("Cannot keep the temporary folder {} from ageing", path, e);
        }
    }

    private void deleteAbandonedSiblings() {
        String own = ownPrefix();
        try (DirectoryStream<Path> siblings = Files.newDirectoryStream(path.resolveSibling("."), PREFIX + "*")) {
            for (Path sibling : siblings) {
                if (!sibling.getFileName().toString().startsWith(own)) {
                    deleteIfAbandoned(sibling);
                }
            }
        } catch (IOException e) {
            LOG.debug("Cannot look for abandoned caches", e);
        }
    }

    private void deleteIfAbandoned(Path sibling) {
        try {
            if (!Files.getOwner(sibling, NOFOLLOW_LINKS).equals(Files.getOwner(path))) {
                return;
            }
            try (FileChannel siblingLock = FileChannel.open(sibling.resolve(LOCK), WRITE)) {
                if (siblingLock.tryLock() != null) {
                    delete(sibling);
                }
            }
        } catch (IOException | OverlappingFileLockException e) {
            LOG.debug("Left {} alone, as another server is creating or deleting it", sibling, e);
        }
    }

    /** Deletes a folder with all that it holds. */
    static void delete(Path folder) throws IOException {
        for (Path file : innermostFirst(folder)) {
            Files.delete(file);
        }
    }

    private static List<Path> innermostFirst(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.sorted(Comparator.reverseOrder()).toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            delete(path);
        }
    }
}
