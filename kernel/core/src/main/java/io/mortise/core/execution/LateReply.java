package io.mortise.core.execution;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.core.session.EncodedMessage;
import io.mortise.core.session.Suspension;
import io.mortise.core.session.Suspension.Resumption;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request whose handler has promised to reply later. */
final class LateReply implements Suspension {

    private static final Logger LOG = LoggerFactory.getLogger(LateReply.class);

    private final CompletableFuture<Consumer<Reply>> promise;
    private final Protocol protocol;

    LateReply(CompletableFuture<Consumer<Reply>> promise, Protocol protocol) {
        this.promise = promise;
        this.protocol = protocol;
    }

    @Override
    public void start(Resumption resumption) {
        CompletableFuture<?> unused = promise.thenApply(this::encode)
                .exceptionally(failure -> promise.isCancelled() ? null : encodeFailure(failure))
                .thenAccept(reply -> {
                    if (reply != null) {
                        resumption.resume(reply);
                    }
                });
    }

    @Override
    public boolean isWaiting() {
        return !promise.isDone();
    }

    /** Only the handler knows what a timeout's reply would be. */
    @Override
    public boolean interrupt(@Nullable String error) {
        return error != null && promise.complete(reply -> reply.error(error));
    }

    @Override
    public boolean cancel() {
        return isWaiting() && promise.cancel(false);
    }

    private Bytes encode(Consumer<Reply> writer) {
        return new EncodedMessage(writer).encoded(protocol);
    }

    private Bytes encodeFailure(Throwable failure) {
        if (failure.getCause() instanceof CommandException e) {
            return encode(reply -> reply.error(e.reply()));
        }
        LOG.error("A command failed after its handler had returned", failure);
        return encode(reply -> reply.error("ERR command failed: " + failure.getCause()));
    }
}
