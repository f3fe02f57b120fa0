package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;

/** A string that is read and changed in place. No operation on a part of it costs in proportion to the whole. */
public interface StringValue extends Value {

    /** The bytes from the offset, which with the length must lie within the string. */
    Bytes read(int offset, int length);

    /** Overwrites from the offset, first growing the string with zero bytes where it is too short. */
    void write(int offset, Bytes bytes);

    /** The whole string. */
    default Bytes bytes() {
        return read(0, (int) size());
    }
}
