package io.mortise.persistence;

import io.mortise.api.bytes.Bytes;
import io.mortise.persistence.aof.Seal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Buffers the journal's blocks until they are written to the AOF. Writers fill one buffer while another is written out,
 * and each buffer ends with one {@link Seal}. Two buffers are reused. More are allocated only for a large block or
 * while the disk fails.
 */
final class AofBuffer {
    private static final int BUFFER_SIZE = 1 << 20;

    // The writers' side, guarded by this.
    private final List<ByteBuffer> filled = new ArrayList<>();
    private ByteBuffer filling = ByteBuffer.allocateDirect(BUFFER_SIZE);
    private long end;

    // The file's side, which one thread uses at a time.
    private final Deque<ByteBuffer> sealed = new ArrayDeque<>();
    private final CRC32C checksum = new CRC32C();
    private @Nullable ByteBuffer spare;
    private volatile long fileSize;

    AofBuffer(long position, long fileSize) {
        this.end = position;
        this.fileSize = fileSize;
    }

    synchronized void add(Bytes block, long position) {
        if (filling.remaining() - Seal.LENGTH < block.length()) {
            ByteBuffer larger = ByteBuffer.allocate(Math.max(BUFFER_SIZE, block.length() + Seal.LENGTH));
            filled.add(filling);
            filling = larger;
        }
        filling.put(block.array(), block.offset(), block.length());
        end = position;
    }

    /** The journal's position after the last block. */
    synchronized long end() {
        return end;
    }

    /** The size that the file will have when the sealed buffers are written. */
    long fileSize() {
        return fileSize;
    }

    /**
     * Writes every block so far, and returns the journal's position after them. After a failure the next call goes on
     * from the byte at which this one stopped.
     */
    long writeTo(OpenFile file) throws IOException {
        writeSealed(file);
        long position = sealAll();
        writeSealed(file);
        return position;
    }

    /** Drops the unwritten blocks, and starts again for an empty file. No block may be added meanwhile. */
    void restart() {
        sealAll();
        sealed.clear();
        fileSize = 0;
    }

    private long sealAll() {
        List<ByteBuffer> taken;
        long position;
        ByteBuffer empty = spare != null ? spare : ByteBuffer.allocateDirect(BUFFER_SIZE);
        synchronized (this) {
            filled.add(filling);
            taken = List.copyOf(filled);
            filled.clear();
            filling = empty;
            position = end;
        }
        spare = null;
        taken.forEach(this::seal);
        return position;
    }

    private void seal(ByteBuffer buffer) {
        int length = buffer.position();
        if (length > 0) {
            long offset = fileSize + length;
            checksum.reset();
            checksum.update(buffer.flip());
            buffer.limit(buffer.capacity()).put(Seal.of(offset, checksum.getValue()));
            fileSize = offset + Seal.LENGTH;
        }
        sealed.add(buffer.flip());
    }

    private void writeSealed(OpenFile file) throws IOException {
        while (!sealed.isEmpty()) {
            file.write(sealed.getFirst());
            ByteBuffer written = sealed.removeFirst();
            if (written.isDirect()) {
                spare = written.clear();
            }
        }
    }
}
