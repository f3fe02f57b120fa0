package io.mortise.distribution.host.plugin;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Scope;
import io.mortise.spi.SystemServer;
import io.mortise.spi.journal.JournalSink;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/** Hands the journal to a client. */
final class JournalForwarder implements JournalSink {
    private final ByteArrayOutputStream journal = new ByteArrayOutputStream();
    private final List<Subscription> attached = new ArrayList<>();

    Command command() {
        return Family.of("probe")
                .command("PROBE.JOURNAL", "")
                .summary("Returns what was journalled since the last call.")
                .arity(1)
                .scope(Scope.SERVER)
                .handler(this::drain);
    }

    @Override
    public void append(Bytes block, long end) {
        journal.write(block.array(), block.offset(), block.length());
    }

    @Override
    public long requestDurability(long position) {
        return position;
    }

    void detach() {
        attached.forEach(Subscription::close);
    }

    private void drain(Call call) {
        if (attached.isEmpty()) {
            attached.add(SystemServer.of(call).journal().attach(this));
        }
        call.reply().bulk(Bytes.wrap(journal.toByteArray()));
        journal.reset();
    }
}
