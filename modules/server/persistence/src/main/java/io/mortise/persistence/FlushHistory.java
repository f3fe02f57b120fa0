package io.mortise.persistence;

import io.mortise.api.Subscription;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.persistence.aof.AofCopy;
import io.mortise.persistence.aof.Manifest;
import io.mortise.spi.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the AOF aside when a database is flushed, so that the next rewrite does not make the flush final. It is kept by
 * hard links, which cost no space until that rewrite. The linked incremental file goes on growing until then.
 */
final class FlushHistory implements KeyListener {

    private static final Logger LOG = LoggerFactory.getLogger(FlushHistory.class);

    /** Older copies are deleted, so that a program which flushes regularly does not fill the disk. */
    private static final int COPIES = 3;

    private final PersistenceContext context;
    private final AppendOnlyFile appendOnly;
    private @Nullable Subscription subscription;
    private @Nullable Manifest lastKept;

    FlushHistory(PersistenceContext context, AppendOnlyFile appendOnly) {
        this.context = context;
        this.appendOnly = appendOnly;
    }

    /** Needs the gate. */
    void setEnabled(boolean enabled) {
        if (subscription != null) {
            subscription.close();
        }
        subscription = enabled ? context.server().listen(this) : null;
    }

    @Override
    public void cleared(int database) {
        synchronized (context.jobs()) {
            Manifest current = appendOnly.manifest();
            if (current != null && !current.equals(lastKept)) {
                lastKept = current;
                IoAction.runQuietly("keep the append-only file from before a flush", () -> keep(current));
            }
        }
    }

    private void keep(Manifest manifest) throws IOException {
        DataFolder folder = context.folder();
        String prefix = folder.aofFolder + ".before-flush-";
        Path kept = Files.createDirectory(Path.of(prefix + context.clock().millis()));
        AofCopy.link(folder.manifest, manifest, kept);
        LOG.info("Kept the append-only file as {}, from which mortise-restore can undo the flush", kept);
        List<Path> copies = Folders.list(kept.resolveSibling("")).stream()
                .filter(entry -> entry.toString().startsWith(prefix))
                .toList();
        for (Path old : copies.subList(0, Math.max(copies.size() - COPIES, 0))) {
            folder.disk.deleteFolder(old);
        }
    }
}
