package io.mortise.spi.io;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A file lock that keeps other servers out of a folder, whether they run in this JVM or in another. The operating
 * system releases the lock when the process ends. Use at most one lock file in a folder. The holder may delete the file
 * just before closing it.
 *
 * <p>On Unix, closing any handle on a file releases the whole process's lock on that file. A second server in this JVM
 * must therefore be refused before it opens the file. For that purpose, each holder first takes a shared lock on the
 * folder itself. The shared lock does not affect other processes, but the JVM grants it to only one channel.
 */
public final class LockFile implements Closeable {

    private final @Nullable FileChannel folder;
    private final FileChannel file;

    private LockFile(@Nullable FileChannel folder, FileChannel file) {
        this.folder = folder;
        this.file = file;
    }

    /**
     * Creates the file if it is absent, and locks it.
     *
     * @param dataFolder the folder that the error names if another server has the lock
     */
    public static LockFile acquire(Path file, Path dataFolder) throws IOException {
        String refusal = "Another server is using the folder " + dataFolder;
        FileChannel folder = null;
        FileChannel locked = null;
        try {
            folder = lockWithinJvm(file.resolveSibling("."));
            while (locked == null) {
                locked = lockUnlessDeleted(file, refusal);
            }
            return new LockFile(folder, locked);
        } catch (OverlappingFileLockException inThisJvm) {
            throw new IOException(refusal, inThisJvm);
        } finally {
            if (locked == null && folder != null) {
                folder.close();
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (folder) {
            file.close();
        }
    }

    /**
     * Returns null if folders cannot be locked, as on Windows. There, closing another handle does not release a lock.
     */
    private static @Nullable FileChannel lockWithinJvm(Path folder) throws IOException {
        FileChannel channel = null;
        boolean locked = false;
        try {
            channel = FileChannel.open(folder);
            locked = channel.tryLock(0, Long.MAX_VALUE, true) != null;
            return locked ? channel : null;
        } catch (IOException unsupported) {
            return null;
        } finally {
            if (!locked && channel != null) {
                channel.close();
            }
        }
    }

    /** Returns null if the previous holder has deleted the file meanwhile. A lock on a deleted file excludes nobody. */
    private static @Nullable FileChannel lockUnlessDeleted(Path file, String refusal) throws IOException {
        FileChannel channel = FileChannel.open(file, CREATE, WRITE);
        boolean held = false;
        try {
            Object opened = identity(file);
            if (channel.tryLock() == null) {
                throw new IOException(refusal);
            }
            held = opened != null && opened.equals(identity(file));
            return held ? channel : null;
        } finally {
            if (!held) {
                channel.close();
            }
        }
    }

    private static @Nullable Object identity(Path file) throws IOException {
        try {
            return Objects.requireNonNullElse(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file);
        } catch (NoSuchFileException deleted) {
            return null;
        }
    }
}
