package io.mortise.persistence;

import io.mortise.persistence.aof.CheckpointFolder;
import io.mortise.persistence.aof.Manifest;
import io.mortise.persistence.aof.Manifest.Part;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The paths of the data files, and the crash-safe steps that replace them. */
final class DataFolder {
    private static final Logger LOG = LoggerFactory.getLogger(DataFolder.class);

    /** Stands in for an empty {@code dbfilename}. Saves are then refused, so no file gets this name. */
    private static final String NO_RDB_FILE = "(empty dbfilename)";

    final Disk disk;
    final FolderLock lock;
    final RdbOwnership rdbOwnership;
    final Path rdbFile;
    /** The single AOF of Redis before version 7. */
    final Path singleAof;

    final Path aofFolder;
    final Path manifest;
    final Path bookmark;
    private final Path root;
    private final Path nextManifest;
    private final String aofName;
    private final Pattern partName;

    DataFolder(Disk disk, Path root, PersistenceSettings settings) {
        this.disk = disk;
        this.root = root;
        this.lock = new FolderLock(root);
        this.aofName = settings.appendName.get();
        this.rdbFile = root.resolve(settings.rdbFileName.get().isEmpty() ? NO_RDB_FILE : settings.rdbFileName.get());
        this.bookmark = root.resolve("mortise.bookmark");
        this.singleAof = root.resolve(aofName);
        this.aofFolder = root.resolve(settings.appendFolder.get());
        this.manifest = aofFolder.resolve(aofName + ".manifest");
        this.nextManifest = aofFolder.resolve("temp-" + aofName + ".manifest");
        this.partName = Pattern.compile(Pattern.quote(aofName) + "(\\.\\d+\\.((base|incr)\\.(aof|rdb)|checkpoint))?");
        this.rdbOwnership = new RdbOwnership(this, root.resolve("mortise.lastsave"));
    }

    /**
     * The temporary file of a save. A cancelled background save may overlap a foreground save, so their names differ.
     */
    Path nextRdbFile(boolean background) {
        return root.resolve((background ? "temp-background-" : "temp-") + rdbFile.getFileName());
    }

    void syncRoot() throws IOException {
        disk.syncFolder(root);
    }

    void deleteBookmark() throws IOException {
        disk.delete(bookmark);
        disk.syncFolder(root);
    }

    /** Renames a file or folder to a name that the server never overwrites. */
    void setAside(Path superseded, long now) throws IOException {
        if (Files.exists(superseded)) {
            Path kept = root.resolve(superseded.getFileName() + ".superseded-" + now);
            disk.rename(superseded, kept);
            disk.syncFolder(root);
            LOG.warn("Kept {}, which was not loaded, as {}; delete it if it is not needed", superseded, kept);
        }
    }

    /** Copies the end of a file, which is about to be cut off, to a file that the server never overwrites. */
    void keepTail(Path file, long offset, long now) throws IOException {
        Path kept = root.resolve(file.getFileName() + ".cut-" + now);
        try (InputStream tail = Files.newInputStream(file);
                OpenFile copy = disk.open(kept, 0)) {
            tail.skipNBytes(offset);
            tail.transferTo(Channels.newOutputStream(copy.channel()));
            copy.sync();
        }
        syncRoot();
        LOG.warn("Kept the bytes of {} from offset {} on as {}; delete it if it is not needed", file, offset, kept);
    }

    Part base(long sequence, boolean isRdb) {
        return new Part(aofName + "." + sequence + (isRdb ? ".base.rdb" : ".base.aof"), sequence, true);
    }

    Part increment(long sequence) {
        return new Part(aofName + "." + sequence + ".incr.aof", sequence, false);
    }

    /** The folder of the checkpoints that go with a base file. */
    Part checkpoint(long sequence) {
        return new Part(aofName + "." + sequence + ".checkpoint", sequence, false);
    }

    /** The checkpoints that a manifest lists, or null. */
    @Nullable
    CheckpointFolder readCheckpoints(@Nullable Manifest listing) throws IOException {
        Part checkpoint = listing == null ? null : listing.checkpoint();
        return checkpoint == null ? null : CheckpointFolder.read(path(checkpoint));
    }

    Path path(Part part) {
        return aofFolder.resolve(part.name());
    }

    long sizeOf(List<Part> parts) throws IOException {
        long size = 0;
        for (Part part : parts) {
            size += Files.size(path(part));
        }
        return size;
    }

    /** The manifest, or null if there has never been one. */
    @Nullable
    Manifest readManifest() throws IOException {
        if (!Files.notExists(manifest)) {
            return Manifest.read(manifest);
        }
        if (Files.notExists(nextManifest) && !parts().isEmpty()) {
            throw new IOException(manifest + " is missing, but there are files that it would list");
        }
        return null;
    }

    /** Creates the AOF folder with a marker, which tells an unfinished first rewrite from a lost manifest. */
    void prepareAofFolder() throws IOException {
        if (Files.notExists(manifest)) {
            disk.createFolder(aofFolder);
            disk.syncFolder(root);
            disk.open(nextManifest, 0).close();
            disk.syncFolder(aofFolder);
        }
    }

    /** After a failure either manifest may be in force, so the files of both have to stay. */
    void replaceManifest(Manifest next) throws IOException {
        try (OpenFile file = disk.open(nextManifest, 0)) {
            file.write(ByteBuffer.wrap(next.encode()));
            file.sync();
        }
        disk.syncFolder(aofFolder); // The folder entries of the listed files must be durable before the manifest is.
        disk.rename(nextManifest, manifest);
        disk.syncFolder(aofFolder);
    }

    /** Deletes the AOFs, apart from those that the manifest lists and those given. */
    void deleteUnlisted(List<Part> spared) throws IOException {
        Set<Path> unlisted = new HashSet<>(parts());
        Manifest current = readManifest();
        Stream.concat(spared.stream(), current == null ? Stream.of() : current.entries().stream())
                .forEach(part -> unlisted.remove(path(part)));
        if (!unlisted.isEmpty()) {
            disk.syncFolder(aofFolder); // An older manifest, which lists them, must not come back.
        }
        for (Path file : unlisted) {
            if (file.toString().endsWith(".checkpoint")) {
                disk.deleteFolder(file);
            } else {
                disk.delete(file);
            }
        }
    }

    private List<Path> parts() throws IOException {
        if (Files.notExists(aofFolder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(aofFolder)) {
            return files.filter(
                            file -> partName.matcher(aofFolder.relativize(file).toString())
                                    .matches())
                    .toList();
        }
    }
}
