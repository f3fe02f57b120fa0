package io.mortise.core;

import io.mortise.api.Extension;
import io.mortise.api.Subscription;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * The stops that wait for the extensions to {@linkplain Extension#drain drain}. No lock is held meanwhile, so reads and
 * replicas' acknowledgements go on. Writes are paused until the stop has begun, has failed or was aborted.
 */
final class ShutdownDrains {

    private final Supplier<List<Subscription>> pauseWrites;
    private final Supplier<List<CompletableFuture<?>>> drainExtensions;
    private final List<CompletableFuture<?>> waiting = new CopyOnWriteArrayList<>();

    ShutdownDrains(Supplier<List<Subscription>> pauseWrites, Supplier<List<CompletableFuture<?>>> drainExtensions) {
        this.pauseWrites = pauseWrites;
        this.drainExtensions = drainExtensions;
    }

    /**
     * Drains, then stops. The result is false if the wait was aborted, and otherwise that of the stop.
     *
     * @param stopNow runs on this thread, if there is nothing to wait for
     * @param stopLater runs after a wait, on a thread that holds no lock
     */
    CompletableFuture<Boolean> run(BooleanSupplier stopNow, BooleanSupplier stopLater) {
        List<Subscription> pauses = pauseWrites.get();
        List<CompletableFuture<?>> drains = drainExtensions.get();
        CompletableFuture<?> drained = CompletableFuture.allOf(drains.toArray(CompletableFuture<?>[]::new));
        if (drained.isDone()) {
            return CompletableFuture.completedFuture(stopAndResume(stopNow, pauses));
        }
        waiting.add(drained);
        return drained.handleAsync(
                (result, failure) -> {
                    waiting.removeIf(CompletableFuture::isDone);
                    drains.forEach(drain -> drain.cancel(false));
                    return stopAndResume(() -> !drained.isCancelled() && stopLater.getAsBoolean(), pauses);
                },
                task -> new Thread(task, "mortise-shutdown").start());
    }

    /** Calls off every stop that still waits, and tells whether there was one. */
    boolean abort() {
        boolean aborted = false;
        for (CompletableFuture<?> drained : waiting) {
            aborted |= drained.cancel(false);
        }
        return aborted;
    }

    private static boolean stopAndResume(BooleanSupplier stop, List<Subscription> pauses) {
        try {
            return stop.getAsBoolean();
        } finally {
            pauses.forEach(Subscription::close);
        }
    }
}
