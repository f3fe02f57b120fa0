package io.mortise.core.journal;

import io.mortise.api.bytes.Bytes;
import io.mortise.spi.journal.JournalSink;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A plug-in's sink, which is detached when it throws: it may have missed a block, and must not hold replies back. */
final class PluginSink implements JournalSink {

    private static final Logger LOG = LoggerFactory.getLogger(PluginSink.class);

    private final JournalSink sink;
    private final Consumer<JournalSink> detach;

    PluginSink(JournalSink sink, Consumer<JournalSink> detach) {
        this.sink = sink;
        this.detach = detach;
    }

    @Override
    public void append(Bytes block, long end) {
        try {
            sink.append(block, end);
        } catch (Throwable e) {
            fail(e);
        }
    }

    @Override
    public long requestDurability(long position) {
        try {
            return sink.requestDurability(position);
        } catch (Throwable e) {
            fail(e);
            return position;
        }
    }

    @Override
    public boolean isStalled() {
        try {
            return sink.isStalled();
        } catch (Throwable e) {
            fail(e);
            return false;
        }
    }

    @Override
    public boolean wantsRelayed() {
        try {
            return sink.wantsRelayed();
        } catch (Throwable e) {
            fail(e);
            return false;
        }
    }

    @Override
    public void relay(Bytes requests) {
        try {
            sink.relay(requests);
        } catch (Throwable e) {
            fail(e);
        }
    }

    private void fail(Throwable cause) {
        LOG.error(
                "Journal sink {} failed, and is told of no more writes",
                sink.getClass().getName(),
                cause);
        detach.accept(this);
    }
}
