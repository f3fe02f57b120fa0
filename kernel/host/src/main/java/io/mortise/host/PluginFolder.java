package io.mortise.host;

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
 * Notices jars that arrive in a folder, change or leave it.
 *
 * <p>It polls, because file events come late on macOS and not at all on many mounted volumes. A change counts once two
 * scans in a row agree on it, so that a copy in progress, or a deletion followed by a copy, is seen as one change.
 */
final class PluginFolder {

    private static final Logger LOG = LoggerFactory.getLogger(PluginFolder.class);

    private final Path folder;
    private final Plugins plugins;
    private final Map<Path, Stamp> applied = new HashMap<>();
    private Map<Path, Stamp> lastScan = Map.of();
    private boolean failing;

    private PluginFolder(Path folder, Plugins plugins) {
        this.folder = folder;
        this.plugins = plugins;
    }

    /** Loads the jars that the folder holds now. */
    static PluginFolder load(Path folder, Plugins plugins) {
        PluginFolder watched = new PluginFolder(folder, plugins);
        watched.scan();
        watched.scan();
        return watched;
    }

    /** Applies the changes that have settled. While the folder cannot be read, what is loaded stays. */
    void scan() {
        try {
            applySettled(stamps());
            plugins.unloadLingering();
            failing = false;
        } catch (IOException | RuntimeException e) {
            if (!failing) {
                LOG.warn("Cannot follow the plug-ins in {}", folder, e);
            }
            failing = true;
        }
    }

    private void applySettled(Map<Path, Stamp> scan) {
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

    private Map<Path, Stamp> stamps() throws IOException {
        Map<Path, Stamp> stamps = new HashMap<>();
        if (Files.notExists(folder)) {
            return stamps;
        }
        for (Path jar : Jars.in(folder)) {
            try {
                BasicFileAttributes file = Files.readAttributes(jar, BasicFileAttributes.class);
                stamps.put(jar, new Stamp(file.size(), file.lastModifiedTime(), file.fileKey(), changeTime(jar)));
            } catch (NoSuchFileException e) {
                LOG.debug("{} was deleted during the scan", jar);
            }
        }
        return stamps;
    }

    /** Unlike the time of modification, this cannot be set back, as bnd and {@code cp -p} do with a rebuilt jar. */
    private static @Nullable Object changeTime(Path jar) throws IOException {
        boolean known = jar.getFileSystem().supportedFileAttributeViews().contains("unix");
        return known ? Files.getAttribute(jar, "unix:ctime") : null;
    }

    /** What tells one content of a file from the next, without reading it. */
    private record Stamp(
            long size,
            FileTime modified,
            @Nullable Object identity,
            @Nullable Object changed) {}
}
