package io.mortise.engines.paged.files;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The free space of one store: on its disk, and in its own files where records were removed. Safe on any thread.
 *
 * <p>The disk's free space is cached. It is read again when the store asks, before a large write, and before a write is refused.
 */
public final class FreeSpace {

    /** A step that makes the files larger. */
    @FunctionalInterface
    public interface Growth {
        /** Takes the step, or throws and leaves the files as they were. */
        void run() throws IOException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(FreeSpace.class);

    /** Left on the disk for the journal, and for the records that deletes still write. */
    private static final long MARGIN = 8 << 20;

    /** A record may take this many times its length in the files. */
    public static final int OVERHEAD = 2;

    /** Other stores share the disk, so for more than this the free space is read afresh. */
    private static final long LARGE = 16 << 20;

    private static final long RETRY_NANOS = 100_000_000;
    private static final int MEMORY_PAGE = 4096;

    private final File folder;
    private final LongSupplier bytesUsed;
    private volatile long free;
    private volatile long measuredAt;
    private volatile boolean refused;
    private long mostUsed;

    /** Watches the disk of a store whose records take {@code bytesUsed}. */
    public FreeSpace(Path folder, LongSupplier bytesUsed) {
        this.folder = folder.toFile();
        this.bytesUsed = bytesUsed;
        measure();
    }

    /**
     * Writes zeros over a range of a file. A write reports a full disk, whereas touching a mapped hole would end the
     * process.
     *
     * <p>It writes a page at a time. Linux caches a file in pieces as large as the writes that made it, and a changed byte
     * sends its whole piece to the disk. With pieces of a megabyte, random writes to a large store are many times slower.
     */
    public static void allocate(FileChannel file, long from, long to) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocateDirect(MEMORY_PAGE);
        for (long position = from; position < to; ) {
            position += file.write(zeros.clear().limit((int) Math.min(MEMORY_PAGE, to - position)), position);
        }
    }

    /** Whether the disk has room for a store in a folder that is not there yet, with records of that many bytes. */
    public static boolean hasForNewStore(Path folder, long bytes) {
        return folder.resolveSibling("").toFile().getUsableSpace() >= OVERHEAD * bytes + MARGIN;
    }

    /** Whether records of that many bytes fit in a store whose files grow by {@code step} at a time. */
    public boolean has(long bytes, long step) {
        return hasOnDisk(bytes, step) || hasVacated(bytes);
    }

    /** Like {@link #has}, without counting the room of removed records. */
    public boolean hasOnDisk(long bytes, long step) {
        long needed = OVERHEAD * bytes + step + MARGIN;
        if ((bytes > LARGE || free < needed) && isStale()) {
            measure();
        }
        return free >= needed;
    }

    /** Runs the step and returns whether it worked. For 100 ms after a failure, returns false without trying. */
    public boolean grow(Growth growth) {
        if (refused && !isStale()) {
            return false;
        }
        try {
            growth.run();
            refused = false;
            measure();
        } catch (IOException e) {
            if (!refused) {
                LOG.warn("The files in {} cannot grow: {}", folder, e.toString());
            }
            refused = true;
            free = 0;
            measuredAt = System.nanoTime();
        }
        return !refused;
    }

    /** Reads the disk's free space, of which other files take their share. */
    public void measure() {
        free = folder.getUsableSpace();
        measuredAt = System.nanoTime();
    }

    private boolean isStale() {
        return System.nanoTime() - measuredAt > RETRY_NANOS;
    }

    /** Whether that many bytes fit where records were removed. That space is scattered, so not all of it counts. */
    public synchronized boolean hasVacated(long bytes) {
        long used = bytesUsed.getAsLong();
        mostUsed = Math.max(mostUsed, used);
        return used + bytes < mostUsed - mostUsed / 8;
    }
}
