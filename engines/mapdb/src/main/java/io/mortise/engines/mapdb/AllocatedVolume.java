package io.mortise.engines.mapdb;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.mortise.engines.paged.files.FreeSpace;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import org.mapdb.CC;
import org.mapdb.volume.ByteBufferVol;

/**
 * A mapped file that grows only when {@link #grow} is called. MapDB's own volumes grow in the middle of an update, which a
 * full disk would leave half done.
 */
final class AllocatedVolume extends ByteBufferVol {

    private static final long LARGEST_MAPPING = 1 << 30;

    private final Path path;
    private final FileChannel file;

    AllocatedVolume(Path path) throws IOException {
        super(false, CC.PAGE_SHIFT, false);
        this.path = path;
        this.file = FileChannel.open(path, CREATE, READ, WRITE);
    }

    /** Maps what the file holds already. */
    void load() throws IOException {
        long size = file.size() & -sliceSize;
        while (length() < size) {
            map(Math.min(LARGEST_MAPPING, size - length()));
        }
    }

    /** Adds whole pages. */
    void grow(long bytes) throws IOException {
        try {
            FreeSpace.allocate(file, length(), length() + bytes);
            map(bytes);
        } finally {
            file.truncate(length());
        }
    }

    private void map(long bytes) throws IOException {
        ByteBuffer mapping = file.map(FileChannel.MapMode.READ_WRITE, length(), bytes);
        int first = slices.length;
        ByteBuffer[] pages = Arrays.copyOf(slices, first + (int) (bytes >> sliceShift));
        for (int page = first; page < pages.length; page++) {
            pages[page] = mapping.slice((page - first) << sliceShift, sliceSize);
        }
        slices = pages;
    }

    @Override
    public void ensureAvailable(long offset) {
        if (offset > length()) {
            throw new IllegalStateException("No room was reserved in " + path + " up to byte " + offset);
        }
    }

    /** Gives blocks back at once. Deleting the file would leave them taken until its mappings are collected. */
    @Override
    public void truncate(long size) {
        slices = Arrays.copyOf(slices, (int) (size >> sliceShift));
        try {
            file.truncate(length());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Does nothing: the files count only once they are kept, and that syncs them. */
    @Override
    public void sync() {}

    @Override
    public long length() {
        return (long) slices.length << sliceShift;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public File getFile() {
        return path.toFile();
    }

    @Override
    public boolean getFileLocked() {
        return false;
    }

    @Override
    public void close() {
        slices = new ByteBuffer[0];
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
