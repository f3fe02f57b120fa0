package io.mortise.engines.mapdb;

import static java.util.Objects.requireNonNull;

import io.mortise.engines.paged.files.FreeSpace;
import java.io.IOException;
import java.nio.file.Path;
import org.mapdb.CC;
import org.mapdb.DBException;
import org.mapdb.Serializer;
import org.mapdb.StoreDirect;
import org.mapdb.volume.VolumeFactory;

/** One MapDB store: byte arrays under the numbers that it gives them. Readers may share it; a writer must be alone. */
final class StoreFile {

    /** The most that the file grows by at once. */
    static final long LARGEST_STEP = 16 * CC.PAGE_SIZE;

    /** One write takes at most a new page for data and one for MapDB's index. */
    private static final long WRITE_ROOM = 2 * CC.PAGE_SIZE;

    /** MapDB's lists of free space take room too: at most this fraction of the records that are removed. */
    private static final int LISTS = 32;

    /** There is no telling whether a write will find vacated space, so this much is kept for those that do not. */
    private static final long SPARE = 3 * CC.PAGE_SIZE;

    private final AllocatedVolume volume;
    private final StoreDirect store;

    StoreFile(Path path, boolean kept) throws IOException {
        volume = new AllocatedVolume(path);
        try {
            if (kept) {
                volume.load();
            } else {
                volume.grow(CC.PAGE_SIZE + WRITE_ROOM);
            }
            store = openStore(volume, kept);
            if (store.getTotalSize() > volume.length()) {
                throw new IOException("it is cut short");
            }
        } catch (IOException | DBException e) {
            volume.close();
            throw new IOException("Cannot open " + path + ": " + e.getMessage(), e);
        }
    }

    private static StoreDirect openStore(AllocatedVolume volume, boolean kept) {
        return StoreDirect.Companion.make(
                /* file= */ null,
                VolumeFactory.wrap(volume, kept),
                /* fileLockWait= */ 0,
                /* isReadOnly= */ false,
                /* isThreadSafe= */ false,
                /* concShift= */ 0,
                /* allocateIncrement= */ CC.PAGE_SIZE,
                /* allocateStartSize= */ 0,
                /* fileDeleteAfterClose= */ false,
                /* fileDeleteAfterOpen= */ false,
                /* checksum= */ false,
                /* checksumHeader= */ true,
                /* checksumHeaderBypass= */ false);
    }

    /** Whether there is room for a write, and all the reserve besides, after growing the file if need be. */
    boolean reserve(FreeSpace freeSpace) {
        long size = store.getTotalSize();
        return reserve(WRITE_ROOM + ((Math.min(size / 4, SPARE) + size / LISTS) & -CC.PAGE_SIZE), freeSpace);
    }

    /** The bytes that MapDB has given to records, including those that were removed. */
    long size() {
        return store.getTotalSize();
    }

    /** Whether a write would find room in the reserve. */
    boolean hasSpare() {
        return store.getTotalSize() + WRITE_ROOM <= volume.length();
    }

    private boolean reserve(long bytes, FreeSpace freeSpace) {
        long missing = store.getTotalSize() + bytes - volume.length();
        if (missing <= 0) {
            return true;
        }
        long step = Math.min(LARGEST_STEP, (volume.length() / 4) & -CC.PAGE_SIZE);
        return freeSpace.grow(() -> volume.grow(Math.max(missing, step)));
    }

    /** Numbers count up from 1, but those that were removed are used again first. */
    long add(byte[] content) {
        return store.put(content, Serializer.BYTE_ARRAY_NOSIZE);
    }

    byte[] get(long number) {
        return requireNonNull(store.get(number, Serializer.BYTE_ARRAY_NOSIZE));
    }

    void set(long number, byte[] content) {
        store.update(number, content, Serializer.BYTE_ARRAY_NOSIZE);
    }

    /** If even the reserve is used up, the record's space is not freed. */
    void remove(long number, FreeSpace freeSpace) {
        if (reserve(CC.PAGE_SIZE, freeSpace)) {
            store.delete(number, Serializer.BYTE_ARRAY_NOSIZE);
        }
    }

    void close() {
        store.close();
    }

    /** Empties and closes the file, unless it is closed already. */
    void discard() {
        if (volume.length() > 0) {
            try (volume) {
                volume.truncate(0);
            }
        }
    }
}
