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
final class WaitAofClients {
    private final ScheduledExecutorService timer;
    private final Set<Waiter> waiting = ConcurrentHashMap.newKeySet();

    WaitAofClients(ScheduledExecutorService timer) {
        this.timer = timer;
    }

    /** Completes with the answer once the condition holds, or after the timeout unless that is 0. */
    CompletableFuture<Consumer<Reply>> await(BooleanSupplier condition, long millis, Consumer<Reply> answer) {
        CompletableFuture<Consumer<Reply>> reply = new CompletableFuture<>();
        Waiter waiter = new Waiter(condition, () -> reply.complete(answer));
        waiting.add(waiter);
        Future<?> timeout = timer.schedule(waiter.answer, millis == 0 ? Long.MAX_VALUE : millis, TimeUnit.MILLISECONDS);
        CompletableFuture<?> unused = reply.whenComplete((given, cancellation) -> {
            waiting.remove(waiter);
            timeout.cancel(false);
        });
        recheck();
        return reply;
    }

    /** Answers the clients whose condition now holds. */
    void recheck() {
        waiting.forEach(waiter -> {
            if (waiter.condition.getAsBoolean()) {
                waiter.answer.run();
            }
        });
    }

    private record Waiter(BooleanSupplier condition, Runnable answer) {}
}
