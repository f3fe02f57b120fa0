package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import java.util.function.Predicate;

/** A sequence that is cheap to change at both ends. */
public interface ListValue extends Value {

    /** Adds an element at that end. */
    void push(End end, Bytes element);

    /** Removes and returns the element at that end. The list must not be empty. */
    Bytes pop(End end);

    /** Removes that many elements from that end. The count must not exceed the size. */
    void drop(End end, long count);

    /** The element at the index, counted from the left. */
    Bytes get(long index);

    /** Replaces the element at the index. */
    void set(long index, Bytes element);

    /**
     * Inserts the element beside the leftmost occurrence of the pivot. Returns false if the pivot is not in the list.
     */
    boolean insert(Bytes pivot, End side, Bytes element);

    /**
     * Removes up to {@code limit} occurrences of the element, searching from the given end. Returns how many it
     * removed.
     */
    long remove(Bytes element, End from, long limit);

    /** Visits elements from the index towards an end, until the visitor returns false. */
    void visit(long index, End towards, Predicate<Bytes> visitor);

    /** An end of a list. Index 0 is on the left. */
    enum End {
        /** The head, where index 0 is. */
        LEFT,
        /** The tail. */
        RIGHT;

        /** The other end. */
        public End opposite() {
            return this == LEFT ? RIGHT : LEFT;
        }
    }
}
