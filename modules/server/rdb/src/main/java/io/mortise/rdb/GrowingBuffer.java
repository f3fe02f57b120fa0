package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.function.LongFunction;

/** Gathers what is written in one array, from an allocator that may refuse. */
final class GrowingBuffer implements WritableByteChannel {

    private final LongFunction<byte[]> allocator;
    private byte[] array = {};
    private int size;

    GrowingBuffer(LongFunction<byte[]> allocator) {
        this.allocator = allocator;
    }

    Bytes written() {
        return Bytes.wrap(array, 0, size);
    }

    @Override
    public int write(ByteBuffer source) {
        int count = source.remaining();
        if (count > array.length - size) {
            byte[] larger = allocator.apply((long) size + Math.max(count, size / 2));
            written().copyTo(larger, 0);
            array = larger;
        }
        source.get(array, size, count);
        size += count;
        return count;
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void close() {}
}
