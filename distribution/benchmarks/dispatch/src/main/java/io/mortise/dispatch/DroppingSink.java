package io.mortise.dispatch;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import io.mortise.spi.journal.JournalSink;
import java.nio.ByteBuffer;

/** Turns the journal on. It copies each block into native memory, as the append-only file does, but writes no file. */
final class DroppingSink implements SystemExtension, JournalSink {

    private final ByteBuffer buffer = ByteBuffer.allocateDirect(64 << 10);
    private final boolean attached;

    DroppingSink(boolean attached) {
        this.attached = attached;
    }

    @Override
    public void start(SystemServer server) {
        if (attached) {
            Subscription unused = server.journal().attach(this);
        }
    }

    @Override
    public void append(Bytes block, long end) {
        if (buffer.remaining() < block.length()) {
            buffer.clear();
        }
        buffer.put(block.array(), block.offset(), block.length());
    }

    @Override
    public long requestDurability(long position) {
        return position;
    }
}
