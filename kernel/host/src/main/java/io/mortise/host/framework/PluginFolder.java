package io.mortise.host.framework;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Detects jars that are added to a folder, changed or deleted.
 *
 * <p>It polls, because file events come late on macOS and not at all on many mounted volumes. A change is applied once
 * two scans in a row see the same state. So a copy in progress, or a deletion followed by a copy, counts as one change.
 */
final class PluginFolder {

    private static final Logger LOG = LoggerFactory.getLogger(PluginFolder.class);

    private final Path folder;
    private final PluginManager plugins;
    private final Map<Path, FileStamp> applied = new HashMap<>();
    private Map<Path, FileStamp> lastScan = Map.of();
    private boolean failing;

    private PluginFolder(Path folder, PluginManager plugins) {
        this.folder = folder;
        this.plugins = plugins;
    }

    /** Loads the jars that the folder holds now. */
    static PluginFolder load(Path folder, PluginManager plugins) {
        PluginFolder watched = new PluginFolder(folder, plugins);
        watched.scan();
        watched.scan();
        return watched;
    }

    /** Applies the changes that two scans have seen. If the folder cannot be read, the loaded plug-ins stay. */
    void scan() {
        try {
            applyStableChanges(stamps());
            plugins.unloadPending();
            failing = false;
        } catch (IOException | RuntimeException e) {
            if (!failing) {
                LOG.warn("Cannot follow the plug-ins in {}", folder, e);
            }
            failing = true;
        }
    }

    private void applyStableChanges(Map<Path, FileStamp> scan) {
        Set<Path> written = new TreeSet<>();
        scan.forEach((jar, stamp) -> {
            if (stamp.equals(lastScan.get(jar)) && !Objects.equals(applied.put(jar, stamp), stamp)) {
                written.add(jar);
            }
        });
        Set<Path> deleted = new TreeSet<>(applied.keySet());
        deleted.removeAll(scan.keySet());
        deleted.removeAll(lastScan.keySet());
        applied.keySet().removeAll(deleted);
        lastScan = scan;
        if (!written.isEmpty() || !deleted.isEmpty()) {
            plugins.apply(written, deleted);
        }
    }

    private Map<Path, FileStamp> stamps() throws IOException {
        Map<Path, FileStamp> stamps = new HashMap<>();
        if (Files.notExists(folder)) {
            return stamps;
        }
        for (Path jar : JarFiles.in(folder)) {
            try {
                BasicFileAttributes file = Files.readAttributes(jar, BasicFileAttributes.class);
                stamps.put(jar, new FileStamp(file.size(), file.lastModifiedTime(), file.fileKey(), changeTime(jar)));
            } catch (NoSuchFileException e) {
                LOG.debug("{} was deleted during the scan", jar);
            }
        }
        return stamps;
    }

    /**
     * Returns the Unix {@code ctime}. Tools such as bnd and {@code cp -p} can set the modification time back, but not
     * this time.
     */
    private static @Nullable Object changeTime(Path jar) throws IOException {
        boolean known = jar.getFileSystem().supportedFileAttributeViews().contains("unix");
        return known ? Files.getAttribute(jar, "unix:ctime") : null;
    }

    /** The attributes that show whether a file has changed, without reading it. */
    private record FileStamp(
            long size,
            FileTime modified,
            @Nullable Object identity,
            @Nullable Object changed) {}
}
