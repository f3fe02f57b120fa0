package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.Value;
import java.util.List;

/** A value with a structure of its own. */
public interface LargeValue extends Value {

    /** The value as it is now, for one other thread. It costs at most a copy of the directory of pages. */
    FrozenValue freeze();

    /** See {@link io.mortise.api.engine.Entry#prefetch}. */
    default void prefetch(List<Bytes> elements) {}

    /** About how many bytes of heap the value takes, in constant time. */
    long bytesUsed();

    /** Throws if the structure is inconsistent; for tests. A value that only wraps another need not override it. */
    default void checkInvariants() {}
}
