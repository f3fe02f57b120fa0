package io.mortise.persistence.aof;

import io.mortise.api.bytes.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32C;

/**
 * Reads a file of known size through a moving window, and sums what has been passed. Each move takes a new array, so
 * the views that it has handed out stay good. Asking for more than the file has throws {@link EOFException} before
 * anything is allocated.
 */
final class Window {
    private static final int SIZE = 1 << 18;

    private final InputStream input;
    private final long fileSize;
    private final CRC32C checksum = new CRC32C();
    private byte[] bytes = new byte[0];
    private long start;
    private int index;
    private int summed;

    /** The input stands at the offset. */
    Window(InputStream input, long offset, long fileSize) {
        this.input = input;
        this.start = offset;
        this.fileSize = fileSize;
    }

    long offset() {
        return start + index;
    }

    long remaining() {
        return fileSize - offset();
    }

    byte peek() throws IOException {
        require(1);
        return bytes[index];
    }

    byte next() throws IOException {
        require(1);
        return bytes[index++];
    }

    /** The next bytes, without passing them. */
    Bytes ahead(int length) throws IOException {
        require(length);
        return Bytes.wrap(bytes, index, length);
    }

    Bytes take(int length) throws IOException {
        Bytes taken = ahead(length);
        index += length;
        return taken;
    }

    /** The checksum of what has been passed since the last {@link #restartChecksum()}. */
    long checksum() {
        checksum.update(bytes, summed, index - summed);
        summed = index;
        return checksum.getValue();
    }

    void restartChecksum() {
        checksum.reset();
        summed = index;
    }

    private void require(int length) throws IOException {
        if (bytes.length - index < length) {
            move(length);
        }
    }

    private void move(int length) throws IOException {
        if (length > remaining()) {
            throw new EOFException();
        }
        checksum();
        int kept = bytes.length - index;
        byte[] moved = new byte[(int) Math.min(remaining(), Math.max(length, SIZE))];
        System.arraycopy(bytes, index, moved, 0, kept);
        for (int filled = kept; filled < moved.length; ) {
            int count = input.read(moved, filled, Math.min(SIZE, moved.length - filled));
            if (count < 0) {
                throw new IOException("the file has shrunk while it was read");
            }
            filled += count;
        }
        start += index;
        bytes = moved;
        index = 0;
        summed = 0;
    }
}
