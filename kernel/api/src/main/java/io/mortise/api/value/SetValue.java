package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Distinct members. A small set of integers keeps them in numeric order, another small set as they were added. */
public interface SetValue extends Value {

    /** Whether the set has the member. */
    boolean contains(Bytes member);

    /** Adds a member, and tells whether it is new. */
    boolean add(Bytes member);

    /** Removes a member, and tells whether it was there. */
    boolean remove(Bytes member);

    /** Visits every member. */
    void forEach(Consumer<Bytes> visitor);

    /**
     * Visits about {@code count} members, and returns the cursor to go on from. A walk starts and ends with cursor 0,
     * and visits every member that is there throughout, however the value changes between steps; if it does not change,
     * exactly once. A compact value is visited whole, whatever the cursor. Any number is a safe cursor, and those
     * returned are below 2^53.
     */
    long scan(long cursor, int count, Consumer<Bytes> visitor);

    /** A member of a set that is not empty, each about as likely as any other. */
    Bytes randomMember(RandomGenerator random);
}
