package io.mortise.resp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import java.nio.ByteBuffer;

/**
 * The native buffer into which all of one I/O thread's sockets are read. Taking a buffer from Netty's pool and giving it
 * back would cost as much as running a command.
 */
final class SharedInput {

    private static final int CAPACITY = 256 << 10;

    /** A socket that keeps filling the buffer is read this often, so that a large request is not left half read. */
    private static final int READS_IN_A_ROW = 16;

    /** The garbage collector frees it. */
    private final ByteBuf buffer =
            Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(CAPACITY)));

    /** Has a channel read into the buffer. Its first handler must copy all bytes before it returns. */
    RecvByteBufAllocator newAllocator() {
        return new DefaultMaxMessagesRecvByteBufAllocator(READS_IN_A_ROW) {
            @Override
            @SuppressWarnings("deprecation") // Netty's interface returns this type.
            public Handle newHandle() {
                return new MaxMessageHandle() {
                    @Override
                    public ByteBuf allocate(ByteBufAllocator unused) {
                        return buffer.clear();
                    }

                    @Override
                    public int guess() {
                        return CAPACITY;
                    }
                };
            }
        };
    }
}
