package io.mortise.core.execution;

import static java.util.Objects.requireNonNullElse;

import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Handler;
import io.mortise.core.bundle.ContextLoader;
import io.mortise.core.session.Suspension;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds up a request until a future completes in any way, and then has the request tried again. The client does not count as
 * blocked.
 *
 * @param onStart runs when the wait begins, while the request's locks are still held
 */
record AwaitedFuture(CompletableFuture<?> future, Runnable onStart) implements Suspension {

    private static final Logger LOG = LoggerFactory.getLogger(AwaitedFuture.class);

    /** The handler that gives the result of the finished work to the continuation, or throws the work's failure. */
    static <T> Handler continuing(CompletableFuture<T> work, BiConsumer<Call, T> continuation) {
        return call -> {
            T result;
            try {
                result = work.join();
            } catch (CompletionException | CancellationException e) {
                Throwable cause = requireNonNullElse(e.getCause(), e);
                if (cause instanceof CommandException refusal) {
                    throw refusal;
                }
                LOG.error(
                        "The work that command '{}' awaited has failed",
                        call.command().name(),
                        cause);
                throw new CommandException("ERR command '" + call.command().name() + "' failed: " + cause);
            }
            try (ContextLoader unused = ContextLoader.enter(ContextLoader.of(continuation))) {
                continuation.accept(call, result);
            }
        };
    }

    @Override
    public void start(Resumption resumption) {
        onStart.run();
        CompletableFuture<?> unused = future.whenComplete((result, failure) -> resumption.resume(null));
    }

    @Override
    public boolean isWaiting() {
        return false;
    }

    @Override
    public boolean interrupt(@Nullable String error) {
        return false;
    }

    @Override
    public boolean cancel() {
        return false;
    }
}
