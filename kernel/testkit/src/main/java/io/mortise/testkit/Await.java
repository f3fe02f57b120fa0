package io.mortise.testkit;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for something that happens in another process. */
public final class Await {
    private static final Duration INTERVAL = Duration.ofMillis(10);

    private Await() {}

    /**
     * Returns as soon as the condition holds.
     *
     * @throws IllegalStateException if it does not within the limit
     */
    public static void until(String description, Duration limit, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > limit.toNanos()) {
                throw new IllegalStateException(
                        "Gave up after " + limit.toSeconds() + " s waiting until " + description);
            }
            elapsed(INTERVAL);
        }
    }

    /** Returns once the time has passed. */
    public static void elapsed(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting", e);
        }
    }
}
