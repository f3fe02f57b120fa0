package io.mortise.core.lock;

import java.util.function.BooleanSupplier;

/** The brief wait that comes before parking: longer than most commands take, shorter than waking a thread. */
final class Spin {

    private static final long NANOS = 20_000;

    private Spin() {}

    /** Whether the condition came true in time. */
    static boolean until(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > NANOS) {
                return false;
            }
            Thread.onSpinWait();
        }
        return true;
    }
}
