package io.mortise.core.lock;

import java.util.function.BooleanSupplier;

/** The brief wait that comes before parking: longer than most commands take, shorter than waking a thread. */
final class Spin {

    private static final long NANOS = 20_000;

    /** With one processor, whoever is awaited can only go on if this thread steps aside. */
    private static final boolean MUST_YIELD = Runtime.getRuntime().availableProcessors() == 1;

    private Spin() {}

    /** Whether the condition came true in time. */
    @SuppressWarnings("ThreadPriorityCheck") // Nothing relies on the yield but speed.
    static boolean until(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > NANOS) {
                return false;
            }
            if (MUST_YIELD) {
                Thread.yield();
            } else {
                Thread.onSpinWait();
            }
        }
        return true;
    }
}
