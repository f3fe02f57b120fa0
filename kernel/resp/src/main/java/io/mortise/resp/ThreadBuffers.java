package io.mortise.resp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import java.nio.ByteBuffer;

/**
 * The native buffers that one I/O thread's sockets share. Taking a buffer from Netty's pool and giving it back costs as
 * much as running a command, so a small request needs neither.
 */
final class ThreadBuffers {

    private static final int INPUT_BYTES = 256 << 10;
    private static final int OUTPUT_BYTES = 64 << 10;

    /** Longer output gets a buffer of its own. */
    private static final int LONGEST_SHARED_OUTPUT = OUTPUT_BYTES / 8;

    private final ByteBuf input = Unpooled.unreleasableBuffer(allocate(INPUT_BYTES));
    private final ByteBuf output = allocate(OUTPUT_BYTES);

    /** Has a channel read into the shared buffer. Its first handler must copy all bytes before it returns. */
    RecvByteBufAllocator newInputAllocator() {
        return new DefaultMaxMessagesRecvByteBufAllocator() {
            @Override
            @SuppressWarnings("deprecation") // Netty's interface returns this type.
            public Handle newHandle() {
                return new MaxMessageHandle() {
                    @Override
                    public ByteBuf allocate(ByteBufAllocator unused) {
                        return input.clear();
                    }

                    @Override
                    public int guess() {
                        return INPUT_BYTES;
                    }
                };
            }
        };
    }

    /**
     * An empty buffer with room for that many bytes, which the caller releases. It is a slice of the shared buffer if
     * that has room, and the shared buffer starts over once all its slices have been released. While a client
     * that does not read holds a slice, all output comes from the pool.
     */
    ByteBuf output(int length, ByteBufAllocator pool) {
        if (output.refCnt() == 1) {
            output.clear();
        }
        if (length > LONGEST_SHARED_OUTPUT || length > output.writableBytes()) {
            return pool.directBuffer(length);
        }
        int start = output.writerIndex();
        output.writerIndex(start + length);
        return output.slice(start, length).retain().clear();
    }

    /** The garbage collector frees such a buffer. */
    private static ByteBuf allocate(int capacity) {
        return Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(capacity)).clear();
    }
}
