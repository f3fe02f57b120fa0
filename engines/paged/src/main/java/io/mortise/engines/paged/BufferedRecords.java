package io.mortise.engines.paged;

import static java.util.Objects.requireNonNull;

import io.mortise.spi.io.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Wraps a store's {@link RecordStore}, and opens it at the first write. A write never fails here: a record that finds no
 * room waits in a backlog on the heap, so that no command is left half done. The backlog stays short, because the store
 * counts as full while the backlog has records. The backlog's limit only stops work whose size is not known beforehand,
 * such as loading an RDB file. */
final class BufferedRecords {

    /** Files above this size take long enough to delete that it is left to another thread. */
    private static final long SLOW_TO_DELETE = 64L << 20;

    /** Opens the record store in a folder. */
    @FunctionalInterface
    interface Opener {
        RecordStore open(Path folder) throws IOException;
    }

    final Path folder;
    private final Opener opener;
    private final long backlogLimit;
    private final Executor deleter;
    private final Map<Long, byte[]> backlog = new HashMap<>();

    /** Changes with the backlog, under this object's monitor. While it is 0, reads and writes skip the monitor. */
    private final AtomicLong backlogBytes = new AtomicLong();

    private volatile @Nullable RecordStore store;

    /** The {@code deleter} runs the deletion of a large store, which takes too long for a command to wait. */
    BufferedRecords(Path folder, Opener opener, long backlogLimit, Executor deleter) {
        this.folder = folder;
        this.opener = opener;
        this.backlogLimit = backlogLimit;
        this.deleter = deleter;
    }

    /** Whether the folder holds the files of an earlier run. */
    boolean hasFiles() throws IOException {
        if (!Files.exists(folder)) {
            return false;
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.findAny().isPresent();
        }
    }

    boolean isOpen() {
        return store != null;
    }

    synchronized void reopen() throws IOException {
        store = opener.open(folder);
    }

    /** Opens a new record store, unless one is open. If that fails, nothing is left of the attempt. */
    synchronized void create() throws IOException {
        if (store == null) {
            Files.createDirectories(folder);
            try {
                store = opener.open(folder);
            } finally {
                if (store == null) {
                    deleteFolder();
                }
            }
        }
    }

    byte @Nullable [] get(long id) {
        byte[] waiting = backlogBytes.get() == 0 ? null : waiting(id);
        RecordStore open = store;
        return waiting != null || open == null ? waiting : open.get(id);
    }

    void prefetch(long[] ids) {
        RecordStore open = store;
        if (open != null) {
            open.prefetch(ids);
        }
    }

    /** See {@link OrderedRecordStore#range}. The result may have more records than the limit, but leaves none out. */
    NavigableMap<Long, byte[]> range(long first, long last, int limit) {
        if (!(store instanceof OrderedRecordStore ordered)) {
            return new TreeMap<>();
        }
        if (backlogBytes.get() == 0) {
            return ordered.range(first, last, limit);
        }
        synchronized (this) {
            NavigableMap<Long, byte[]> found = ordered.range(first, last, limit);
            long end = found.size() < limit ? last : found.lastKey();
            backlog.forEach((id, record) -> {
                if (id >= first && id <= end) {
                    found.put(id, record);
                }
            });
            return found;
        }
    }

    /** The record store, for the calls that bypass the backlog, or null if none is open. */
    @Nullable
    RecordStore store() {
        return store;
    }

    /** A record that must exist. */
    byte[] require(long id) {
        byte[] record = get(id);
        if (record == null) {
            throw new IllegalStateException("record " + id + " is missing from " + folder);
        }
        return record;
    }

    void put(long id, byte[] record) {
        if (backlogBytes.get() != 0 || !opened().put(id, record)) {
            putOrBuffer(id, record);
        }
    }

    void remove(long id) {
        if (backlogBytes.get() != 0) {
            setWaiting(id, null);
        }
        opened().remove(id);
    }

    long backlogBytes() {
        return backlogBytes.get();
    }

    boolean isBacklogFull() {
        return backlogBytes.get() > backlogLimit;
    }

    /** Whether there is a backlog, and room for it. */
    boolean canWriteBacklog() {
        long waiting = backlogBytes.get();
        return waiting != 0 && hasRoom(waiting);
    }

    /** Tries again to write at most {@code limit} records of the backlog. */
    synchronized void writeBacklog(long limit) {
        for (long id : backlog.keySet().stream().limit(limit).toList()) {
            putOrBuffer(id, requireNonNull(waiting(id)));
        }
    }

    boolean hasRoom(long bytes) {
        RecordStore open = store;
        return open != null && open.hasRoom(bytes);
    }

    long bytesUsed() {
        RecordStore open = store;
        return open == null ? 0 : open.bytesUsed() + backlogBytes.get();
    }

    /** Empties the backlog, or throws. */
    void flush() throws IOException {
        writeBacklog(Long.MAX_VALUE);
        if (backlogBytes.get() != 0) {
            throw new IOException("no room for the last " + backlogBytes.get() + " bytes in " + folder);
        }
    }

    void keep() throws IOException {
        opened().keep();
        store = null;
    }

    /** Closes the record store, if one is open, and deletes its folder. */
    void discard() {
        RecordStore open = store;
        if (open == null) {
            return;
        }
        store = null;
        Runnable deletion = () -> {
            open.close();
            deleteFolder();
        };
        if (open.bytesUsed() < SLOW_TO_DELETE) {
            deletion.run();
        } else {
            deleter.execute(deletion);
        }
    }

    private RecordStore opened() {
        return requireNonNull(store);
    }

    private synchronized void putOrBuffer(long id, byte[] record) {
        setWaiting(id, opened().put(id, record) ? null : record);
    }

    private synchronized byte @Nullable [] waiting(long id) {
        return backlog.get(id);
    }

    private synchronized void setWaiting(long id, byte @Nullable [] record) {
        byte[] old = record == null ? backlog.remove(id) : backlog.put(id, record);
        backlogBytes.addAndGet((record == null ? 0L : record.length) - (old == null ? 0 : old.length));
    }

    private void deleteFolder() {
        try {
            Folders.delete(folder);
        } catch (NoSuchFileException e) {
            // It is gone already.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
