package io.mortise.engines.mapdb;

import static java.util.Objects.requireNonNull;

import io.mortise.engines.paged.files.FreeSpace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The records that are too long for a {@link Bucket}, under numbers. Readers may share it; a writer must be alone.
 *
 * <p>MapDB reuses freed space only for a record of the same size. So when sizes drift, and most of the file is unused, a
 * new file is begun. The records are moved there a few at a time, and then the old file is deleted. A number's top bit
 * tells which of two successive files it belongs to.
 */
final class LongRecords {

    private static final long GENERATION_BIT = Long.MIN_VALUE;

    /** A file may have this many unused bytes more than used ones. */
    private static final long TOLERATED_BYTES = 8 << 20;

    private final Path folder;
    private StoreFile current;
    private @Nullable StoreFile previous;

    /** The top bit of the numbers in {@link #current}. */
    private long generation;

    LongRecords(Path folder, boolean kept, long generation) throws IOException {
        this.folder = folder;
        this.generation = generation;
        this.current = new StoreFile(path(generation), kept);
        if (kept && Files.exists(path(generation ^ GENERATION_BIT))) {
            try {
                previous = new StoreFile(path(generation ^ GENERATION_BIT), true);
            } catch (IOException e) {
                current.close();
                throw e;
            }
        }
    }

    /** MapDB reuses space only for a record of the same size, so there are few sizes: four for each power of two. */
    static int paddedLength(int length) {
        int grain = Integer.highestOneBit(length) / 4;
        return (length + grain - 1) & -grain;
    }

    long generation() {
        return generation;
    }

    /** The file that takes new records. */
    StoreFile current() {
        return current;
    }

    byte[] get(long number, int length) {
        return Arrays.copyOf(fileOf(number).get(number & ~GENERATION_BIT), length);
    }

    /** Stores a record in place of the one with a number, or of none for 0, and returns its own number. */
    long put(long replaced, byte[] record) {
        byte[] padded = Arrays.copyOf(record, paddedLength(record.length));
        if (replaced == 0 || isInOldFile(replaced)) {
            return current.add(padded) | generation;
        }
        current.set(replaced & ~GENERATION_BIT, padded);
        return replaced;
    }

    /** Removes a record, or none for 0. */
    void remove(long number, FreeSpace freeSpace) {
        if (number != 0 && !isInOldFile(number)) {
            current.remove(number & ~GENERATION_BIT, freeSpace);
        }
    }

    boolean isInOldFile(long number) {
        return (number & GENERATION_BIT) != generation;
    }

    boolean isMoving() {
        return previous != null;
    }

    /** Whether the file is mostly unused, given the bytes of its records. */
    boolean isSparse(long usedBytes) {
        return current.size() > 2 * usedBytes + TOLERATED_BYTES;
    }

    void beginMove() throws IOException {
        Path next = path(generation ^ GENERATION_BIT);
        try {
            StoreFile fresh = new StoreFile(next, false);
            previous = current;
            current = fresh;
            generation ^= GENERATION_BIT;
        } catch (IOException e) {
            Files.deleteIfExists(next);
            throw e;
        }
    }

    /** Deletes the old file, to which no number refers any more. */
    void endMove() {
        requireNonNull(previous).discard();
        previous = null;
        try {
            Files.delete(path(generation ^ GENERATION_BIT));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void close() {
        current.close();
        if (previous != null) {
            previous.close();
        }
    }

    void discard() {
        current.discard();
        if (previous != null) {
            previous.discard();
        }
    }

    private StoreFile fileOf(long number) {
        return isInOldFile(number) ? requireNonNull(previous) : current;
    }

    private Path path(long ofGeneration) {
        return folder.resolve(ofGeneration == 0 ? "long-records" : "long-records-2");
    }
}
