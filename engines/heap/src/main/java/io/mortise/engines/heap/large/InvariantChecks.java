package io.mortise.engines.heap.large;

/** The assertion that the {@code checkInvariants} methods use. */
public final class InvariantChecks {

    private InvariantChecks() {}

    public static void require(boolean holds, String invariant) {
        if (!holds) {
            throw new IllegalStateException("broken invariant: " + invariant);
        }
    }
}
