package io.mortise.core.session;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.protocol.RespWriter;
import io.mortise.spi.session.Message;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A message that is encoded when a client of each protocol first needs it. */
public final class EncodedMessage implements Message {

    private final Consumer<Reply> writer;
    private final @Nullable Bytes[] encodings = new Bytes[Protocol.values().length];

    public EncodedMessage(Consumer<Reply> writer) {
        this.writer = writer;
    }

    @Override
    public Bytes encoded(Protocol protocol) {
        Bytes encoded = encodings[protocol.ordinal()];
        if (encoded == null) {
            RespWriter out = new RespWriter(RespWriter.NO_LIMIT);
            out.use(protocol);
            writer.accept(out);
            encoded = out.written();
            encodings[protocol.ordinal()] = encoded;
        }
        return encoded;
    }
}
