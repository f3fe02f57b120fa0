package io.mortise.persistence;

import io.mortise.api.command.Reply;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The clients that wait in {@code WAITAOF}. */
final class SyncWaits {
    private final ScheduledExecutorService timer;
    private final Set<Waiter> waiting = ConcurrentHashMap.newKeySet();

    SyncWaits(ScheduledExecutorService timer) {
        this.timer = timer;
    }

    /** Gives the answer once the condition holds, or after the time if that is not 0. */
    CompletableFuture<Consumer<Reply>> await(BooleanSupplier condition, long millis, Consumer<Reply> answer) {
        CompletableFuture<Consumer<Reply>> reply = new CompletableFuture<>();
        Waiter waiter = new Waiter(condition, () -> reply.complete(answer));
        waiting.add(waiter);
        Future<?> timeout = timer.schedule(waiter.answer, millis == 0 ? Long.MAX_VALUE : millis, TimeUnit.MILLISECONDS);
        CompletableFuture<?> unused = reply.whenComplete((given, cancellation) -> {
            waiting.remove(waiter);
            timeout.cancel(false);
        });
        review();
        return reply;
    }

    /** Answers those whose condition has come to hold. */
    void review() {
        waiting.forEach(waiter -> {
            if (waiter.condition.getAsBoolean()) {
                waiter.answer.run();
            }
        });
    }

    private record Waiter(BooleanSupplier condition, Runnable answer) {}
}
