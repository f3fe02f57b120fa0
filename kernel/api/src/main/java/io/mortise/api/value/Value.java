package io.mortise.api.value;

/**
 * What a key holds.
 *
 * <p>The bytes that a value returns, or hands to a visitor, are views that stay valid until the value is next changed;
 * those of a removed element are a copy. A value copies what it is given, which must not be a view of that same value.
 * A visitor must not change the value that it visits. Indexes and ranks count from 0, and must be in range.
 */
public interface Value {

    /** The number of elements; for a string, of bytes. */
    long size();

    /** Whether the size is 0. */
    default boolean isEmpty() {
        return size() == 0;
    }
}
