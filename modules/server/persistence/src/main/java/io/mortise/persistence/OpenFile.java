package io.mortise.persistence;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;

/** A file that is being written. */
record OpenFile(SeekableByteChannel channel, IoAction syncing) implements Closeable {
    /** The JDK copies a heap buffer to native memory of the same size, and keeps that for the thread. */
    private static final int LARGEST_WRITE = 1 << 20;

    /** Writes all the bytes. After a failure, the buffer holds those that are still to be written. */
    void write(ByteBuffer bytes) throws IOException {
        int end = bytes.limit();
        try {
            while (bytes.position() < end) {
                channel.write(bytes.limit(bytes.position() + Math.min(end - bytes.position(), LARGEST_WRITE)));
            }
        } finally {
            bytes.limit(end);
        }
    }

    /** Makes the written bytes durable. */
    void sync() throws IOException {
        syncing.run();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
