package io.mortise.vectorindex;

import io.mortise.api.bytes.Bytes;

/** Measures from one vector to others of its {@link VectorSpace}. An instance is for one thread. */
public interface Distance {

    /** The distance to an encoded vector. It is never NaN: where a component is not finite, it is the metric's largest. */
    float to(Bytes encoded);
}
