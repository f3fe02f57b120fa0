package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** A set. A small set of integers is in numeric order, and any other small set is in insertion order. */
public interface SetValue extends Value {

    /** Whether the set has the member. */
    boolean contains(Bytes member);

    /** Adds a member, and returns whether it is new. */
    boolean add(Bytes member);

    /** Removes a member, and returns whether it was there. */
    boolean remove(Bytes member);

    /** Visits every member. */
    void forEach(Consumer<Bytes> visitor);

    /**
     * Visits about {@code count} members, and returns the next cursor. A full scan starts with cursor 0, and ends when
     * 0 is returned.
     *
     * <p>A full scan visits every member that is present throughout, even if the set changes between calls. If the set
     * does not change, each member is visited exactly once. A set in a compact encoding is visited whole, whatever the
     * cursor. An implementation must accept any cursor, and must return cursors below 2^53.
     */
    long scan(long cursor, int count, Consumer<Bytes> visitor);

    /** Returns a random member, with nearly uniform probability. The set must not be empty. */
    Bytes randomMember(RandomGenerator random);
}
