package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;

/**
 * A string that is read and changed in place. The cost of an operation depends on the part that it touches, and not on
 * the length of the whole string.
 */
public interface StringValue extends Value {

    /** Returns {@code length} bytes from the offset. The range must lie within the string. */
    Bytes read(int offset, int length);

    /** Overwrites bytes from the offset on. A string that is too short is first extended with zero bytes. */
    void write(int offset, Bytes bytes);

    /** The whole string. */
    default Bytes bytes() {
        return read(0, (int) size());
    }
}
