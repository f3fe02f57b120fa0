package io.mortise.engines.heap.large;

/** The one statement that invariant checks are made of. */
final class Invariants {

    private Invariants() {}

    static void require(boolean holds, String invariant) {
        if (!holds) {
            throw new IllegalStateException("broken invariant: " + invariant);
        }
    }
}
