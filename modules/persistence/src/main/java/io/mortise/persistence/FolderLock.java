package io.mortise.persistence;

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

/** Keeps a second server out of the data folder. The operating system releases it when the process ends. */
final class FolderLock implements Closeable {
    private final Path file;
    private @Nullable FileChannel held;

    FolderLock(Path folder) {
        this.file = folder.resolve("mortise.lock");
    }

    /** Takes the lock, unless this has it already. */
    synchronized void acquire() throws IOException {
        while (held == null) {
            FileChannel channel = FileChannel.open(file, CREATE, WRITE);
            try {
                Object opened = identity();
                lock(channel);
                // The last holder deletes the file as it leaves, and a lock on a deleted file keeps nobody out.
                held = opened != null && opened.equals(identity()) ? channel : null;
            } finally {
                if (held == null) {
                    channel.close();
                }
            }
        }
    }

    /** Fails if another server has the lock, and writes nothing. */
    void requireFree() throws IOException {
        if (Files.exists(file)) {
            try (FileChannel channel = FileChannel.open(file, WRITE)) {
                lock(channel);
            }
        }
    }

    @Override
    public synchronized void close() throws IOException {
        try (FileChannel channel = held) {
            if (channel != null) {
                held = null;
                Files.deleteIfExists(file);
            }
        }
    }

    private void lock(FileChannel channel) throws IOException {
        String refusal = "Another server is using the folder " + file.getParent();
        try {
            if (channel.tryLock() == null) {
                throw new IOException(refusal);
            }
        } catch (OverlappingFileLockException inThisProcess) {
            throw new IOException(refusal, inThisProcess);
        }
    }

    private @Nullable Object identity() throws IOException {
        try {
            return Objects.requireNonNullElse(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file);
        } catch (NoSuchFileException deleted) {
            return null;
        }
    }
}
