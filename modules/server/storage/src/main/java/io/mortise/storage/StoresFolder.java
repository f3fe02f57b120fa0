package io.mortise.storage;

import io.mortise.spi.io.FileSync;
import io.mortise.spi.io.LockFile;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folder of all stores, with the stamp and the lock that keeps a second server out. */
final class StoresFolder {

    private static final Pattern STORE_NAME = Pattern.compile(".+-\\p{XDigit}{16}");

    final Path path;
    private final Path stamp;
    private @Nullable LockFile lock;

    StoresFolder(Path path) {
        this.path = path;
        this.stamp = path.resolve("stamp");
    }

    /** Creates and locks the folder, unless it is already locked. */
    synchronized void claim() throws IOException {
        if (lock != null) {
            return;
        }
        Files.createDirectories(path);
        lock = LockFile.acquire(path.resolve("lock"), Objects.requireNonNullElse(path.getParent(), path));
    }

    synchronized boolean isClaimed() {
        return lock != null;
    }

    synchronized void release() throws IOException {
        if (lock != null) {
            lock.close();
            lock = null;
        }
    }

    /** The stores' folders. */
    List<Path> stores() throws IOException {
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(file ->
                            STORE_NAME.matcher(path.relativize(file).toString()).matches())
                    .sorted()
                    .toList();
        }
    }

    boolean hasStamp() {
        return Files.exists(stamp);
    }

    byte[] readStamp() throws IOException {
        return Files.readAllBytes(stamp);
    }

    /** Writes the stamp atomically, and syncs it. */
    void writeStamp(byte[] content) throws IOException {
        Path next = Files.write(path.resolve("stamp.new"), content);
        FileSync.file(next);
        Files.move(next, stamp, StandardCopyOption.ATOMIC_MOVE);
        FileSync.folder(path);
    }

    /** Deletes the stamp and syncs the folder. This must happen before any store that it describes is changed. */
    void removeStamp() throws IOException {
        if (Files.deleteIfExists(stamp)) {
            FileSync.folder(path);
        }
    }

    /**
     * Moves the stores and the stamp to a new folder that the server never reads or deletes, and returns that folder.
     */
    Path setAside(List<Path> stores) throws IOException {
        Path aside = Files.createDirectory(path.resolve("set-aside." + System.currentTimeMillis()));
        for (Path file :
                hasStamp() ? Stream.concat(Stream.of(stamp), stores.stream()).toList() : stores) {
            Files.move(file, aside.resolve(path.relativize(file)));
        }
        FileSync.folder(path);
        return aside;
    }

    static void delete(List<Path> stores) throws IOException {
        List<Path> files = allWithin(stores);
        for (int index = files.size() - 1; index >= 0; index--) {
            Files.delete(files.get(index));
        }
    }

    /** The paths that exist and everything below them, with each folder before its files. */
    static List<Path> allWithin(List<Path> roots) throws IOException {
        List<Path> all = new ArrayList<>();
        for (Path root : roots) {
            if (Files.exists(root)) {
                try (Stream<Path> files = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
                    files.sorted().forEach(all::add);
                }
            }
        }
        return all;
    }
}
