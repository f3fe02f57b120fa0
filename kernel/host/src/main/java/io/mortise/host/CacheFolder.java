package io.mortise.host;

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
 * A temporary folder that belongs to one framework, and is deleted with it.
 *
 * <p>A killed process cannot delete its folder, so the next start does. The owner holds a lock on a file inside, which
 * the operating system releases however the process ends: a folder whose lock can be taken is abandoned. A process
 * never tries the locks of its own folders, which it knows by their name, because closing any handle on a file would
 * release them.
 */
final class CacheFolder implements Closeable {

    private static final Logger LOG = LoggerFactory.getLogger(CacheFolder.class);

    private static final String PREFIX = "mortise-cache-";
    private static final String LOCK = "lock";

    private final Path path;
    private final FileChannel lock;
    private final boolean inTemporaryFolder;
    private Instant freshened = Instant.EPOCH;

    private CacheFolder(Path path, FileChannel lock, boolean inTemporaryFolder) {
        this.path = path;
        this.inTemporaryFolder = inTemporaryFolder;
        this.lock = lock;
    }

    /**
     * Creates a folder in the JVM's temporary directory, and deletes the abandoned ones beside it.
     *
     * @param fallback gives the place to use if the temporary directory cannot be written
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
        // The file gets its name only once it is locked, so that no other process finds it free.
        Path unlocked = path.resolve("unlocked");
        FileChannel lock = FileChannel.open(unlocked, CREATE_NEW, WRITE);
        lock.lock();
        Files.move(unlocked, path.resolve(LOCK));
        CacheFolder cache = new CacheFolder(path, lock, inTemporaryFolder);
        cache.deleteAbandonedSiblings();
        return cache;
    }

    /** Holds the start time too, since a restarted container has the same process id each time. */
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

    /** Marks the files as in use, at most once an hour. Many systems delete temporary files that are some days old. */
    void keepFresh(Instant now) {
        if (Duration.between(freshened, now).abs().toHours() == 0) {
            return;
        }
        freshened = now;
        try {
            for (Path file : innermostFirst(path)) {
                // Java opens a file to set its time, and that would release the lock. A write does the same job.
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

    private static void delete(Path folder) throws IOException {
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
