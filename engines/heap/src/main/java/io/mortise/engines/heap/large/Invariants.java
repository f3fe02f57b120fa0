package io.mortise.engines.heap.large;

/** The one statement that invariant checks are made of. */
public final class Invariants {

    private Invariants() {}

    public static void require(boolean holds, String invariant) {
        if (!holds) {
            throw new IllegalStateException("broken invariant: " + invariant);
        }
    }
}
