package io.mortise.resp;

import io.mortise.api.bytes.Bytes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.util.concurrent.EventExecutor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Collects the output of one I/O thread's connections in one native buffer, and writes it once the thread has served
 * every connection that was ready. A client with several connections is then woken once for them all, and waking it
 * costs more than a pipeline of reads.
 */
final class SharedOutput {

    /** Small enough to stay in a core's own cache until the operating system has copied it. */
    private static final int CAPACITY = 128 << 10;

    private static final int MAX_PIECES = 256;

    private final EventExecutor thread;
    private final Runnable flushTask = this::runPlannedFlush;

    /** The garbage collector frees it. */
    private final ByteBuf buffer = Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(CAPACITY));

    /** Where each piece of the buffer ends. */
    private final int[] ends = new int[MAX_PIECES];

    /** Where each piece goes. A new list for each round stays young, which makes storing into it cheap. */
    private List<SocketWriter> targets = new ArrayList<>();

    private int size;
    private boolean flushPlanned;

    SharedOutput(EventExecutor thread) {
        this.thread = thread;
    }

    /** Copies the bytes, and has them written after all that came before. */
    void add(SocketWriter target, Bytes bytes) {
        if (bytes.length() > CAPACITY - size || targets.size() == MAX_PIECES) {
            flush();
        }
        if (bytes.length() > CAPACITY) {
            writeLarge(target, bytes);
            return;
        }
        buffer.setBytes(size, bytes.array(), bytes.offset(), bytes.length());
        size += bytes.length();
        target.addCollected(bytes.length());
        if (targets.isEmpty() || !target.equals(targets.get(targets.size() - 1))) {
            targets.add(target);
        }
        ends[targets.size() - 1] = size;
        if (thread.isShuttingDown()) {
            flush();
        } else if (!flushPlanned) {
            flushPlanned = true;
            thread.execute(flushTask);
        }
    }

    /** Writes all that has been added. */
    void flush() {
        List<SocketWriter> pieces = targets;
        targets = new ArrayList<>(pieces.size());
        size = 0;
        for (int piece = 0, start = 0; piece < pieces.size(); start = ends[piece++]) {
            pieces.get(piece).addCollected(start - ends[piece]);
            pieces.get(piece).write(buffer, start, ends[piece]);
        }
    }

    private void runPlannedFlush() {
        flushPlanned = false;
        flush();
    }

    private void writeLarge(SocketWriter target, Bytes bytes) {
        int done = 0;
        while (done < bytes.length() && target.writesDirectly()) {
            int length = Math.min(CAPACITY, bytes.length() - done);
            buffer.setBytes(0, bytes.array(), bytes.offset() + done, length);
            target.write(buffer, 0, length);
            done += length;
        }
        if (done < bytes.length()) {
            target.enqueue(
                    Unpooled.wrappedBuffer(bytes.array()), bytes.offset() + done, bytes.offset() + bytes.length());
        }
    }
}
