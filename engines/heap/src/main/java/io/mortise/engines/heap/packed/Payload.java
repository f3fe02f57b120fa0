package io.mortise.engines.heap.packed;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.Expiry;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.heap.large.LargeValue;

/**
 * Where one key's value is kept: a run of bytes if its format is packed, else a large value. Offsets count from the start
 * of {@link #array()}, and any change may move the run to another array or offset.
 */
public interface Payload {

    ValueFormat format();

    /** Changes the format of the same bytes. */
    void setFormat(ValueFormat format);

    byte[] array();

    int start();

    int length();

    default int end() {
        return start() + length();
    }

    Bytes bytes();

    /** Replaces the bytes between two offsets with an uninitialized gap, and returns the gap's offset. */
    int splice(int from, int to, int inserted);

    /** Replaces the value with a copy of the bytes. */
    void setPacked(ValueFormat format, Bytes content);

    LargeValue large();

    /** Replaces the value. */
    void setLarge(ValueFormat format, LargeValue value);

    /** The earliest expiry time of a hash's fields, or {@link Expiry#NEVER}. The hash keeps it up to date. */
    long fieldDeadline();

    void setFieldDeadline(long deadline);

    EncodingRules encodingRules();

    Hasher hasher();
}
