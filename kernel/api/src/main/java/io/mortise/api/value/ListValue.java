package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import java.util.function.Predicate;

/** A sequence that is cheap to change at both ends. */
public interface ListValue extends Value {

    /** Adds an element at that end. */
    void push(End end, Bytes element);

    /** Removes and returns an element of a list that is not empty. */
    Bytes pop(End end);

    /** Removes that many elements, at most all. */
    void drop(End end, long count);

    /** The element at the index, counted from the left. */
    Bytes get(long index);

    /** Replaces the element at the index. */
    void set(long index, Bytes element);

    /** Inserts on the given side of the leftmost element that equals the pivot, and tells whether there is one. */
    boolean insert(Bytes pivot, End side, Bytes element);

    /** Removes at most {@code limit} equal elements, those nearest the given end, and returns how many. */
    long remove(Bytes element, End from, long limit);

    /** Visits elements from the index towards an end, for as long as the visitor returns true. */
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
