package io.mortise.cluster.topology;

/**
 * An entry of the cluster's log. It may be applied long after it was proposed, and twice, so each checks what it relies
 * on. A change's class name and components are its stored form; see {@link Codec}.
 */
public sealed interface Change permits Membership, Ownership, Leadership {

    /** Makes the change, or throws a {@link Refusal}. */
    void applyTo(Draft draft);
}
