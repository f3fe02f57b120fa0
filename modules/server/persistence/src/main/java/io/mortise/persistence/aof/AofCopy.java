package io.mortise.persistence.aof;

import io.mortise.persistence.aof.Manifest.Part;
import io.mortise.spi.io.FileSync;
import io.mortise.spi.io.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies the files of an AOF to another folder. The manifest is written last, so a folder without one is unfinished. */
public final class AofCopy {

    private AofCopy() {}

    /** Links all files into a folder, which is quick but not durable. Later appends show in both places. */
    public static void link(Path manifestFile, Manifest manifest, Path target) throws IOException {
        for (Part entry : manifest.entries()) {
            for (Path file : filesOf(manifestFile.resolveSibling(""), entry)) {
                Folders.linkOrCopy(manifestFile.resolveSibling(file), create(target, file));
            }
        }
        Files.write(target.resolve(manifestFile.getFileName()), manifest.encode());
    }

    /**
     * Makes a synced copy that a server may go on from.
     *
     * @param lastSize how much of the last file to copy
     */
    public static void copy(Path manifestFile, Manifest manifest, long lastSize, Path target) throws IOException {
        Path source = manifestFile.resolveSibling("");
        if (manifest.checkpoint() != null) {
            copyCheckpoints(source, manifest.checkpoint(), target, null);
        }
        for (Part part : manifest.parts()) {
            Path original = source.resolve(part.name());
            copy(original, part.equals(manifest.last()) ? lastSize : Files.size(original), target.resolve(part.name()));
        }
        complete(target.resolve(manifestFile.getFileName()), manifest);
    }

    /**
     * The files of checkpoints never change, so they are linked where that is possible: to the same file in an earlier
     * copy if there is one, and otherwise to the original.
     */
    public static void copyCheckpoints(Path source, Part checkpoint, Path target, @Nullable Path earlier)
            throws IOException {
        for (Path file : filesOf(source, checkpoint)) {
            Path original = source.resolve(file);
            Path twin = earlier == null ? original : earlier.resolve(file);
            Folders.linkOrCopy(isSameFile(original, twin) ? twin : original, create(target, file));
        }
    }

    /** Syncs all that a folder holds, and then writes its manifest. */
    public static void complete(Path manifestFile, Manifest manifest) throws IOException {
        Path folder = manifestFile.resolveSibling("");
        syncAll(folder);
        FileSync.file(Files.write(manifestFile, manifest.encode()));
        FileSync.folder(folder);
    }

    /** An engine may use a name again after a crash, but the file then has another time. */
    private static boolean isSameFile(Path original, Path twin) throws IOException {
        return Files.exists(twin)
                && Files.size(twin) == Files.size(original)
                && Files.getLastModifiedTime(twin).toMillis()
                        == Files.getLastModifiedTime(original).toMillis();
    }

    /** The files of an entry, relative to the AOF's folder. */
    private static List<Path> filesOf(Path source, Part entry) throws IOException {
        Path root = source.resolve(entry.name());
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> Path.of(entry.name()).resolve(root.relativize(file)))
                    .toList();
        }
    }

    private static Path create(Path target, Path file) throws IOException {
        Path path = target.resolve(file);
        Files.createDirectories(path.resolveSibling(""));
        return path;
    }

    private static void copy(Path from, long size, Path to) throws IOException {
        try (FileChannel source = FileChannel.open(from);
                FileChannel copy = FileChannel.open(to, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            for (long done = 0; done < size; ) {
                long step = source.transferTo(done, size - done, copy);
                if (step == 0) {
                    throw new IOException(from + " has shrunk while it was copied");
                }
                done += step;
            }
        }
    }

    private static void syncAll(Path folder) throws IOException {
        for (Path entry : Folders.list(folder)) {
            if (Files.isDirectory(entry)) {
                syncAll(entry);
            } else {
                FileSync.file(entry);
            }
        }
        FileSync.folder(folder);
    }
}
