package io.mortise.api.value;

/**
 * The value of a key. These rules apply to every type.
 *
 * <p>Bytes that a value returns, or passes to a visitor, are views. They are valid until the value next changes. Only a
 * removed element is returned as a copy.
 *
 * <p>A value copies the bytes that it is given. The caller must not pass a view of that same value, and a visitor must
 * not change the value that it visits. Indexes and ranks start at 0, and the caller must keep them in range.
 */
public interface Value {

    /** The number of elements; for a string, of bytes. */
    long size();

    /** Whether the size is 0. */
    default boolean isEmpty() {
        return size() == 0;
    }
}
