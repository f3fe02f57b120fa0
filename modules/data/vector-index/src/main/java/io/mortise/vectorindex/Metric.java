package io.mortise.vectorindex;

/** How the distance between two vectors is measured. A smaller distance is nearer. */
public enum Metric {
    /** One minus the cosine of their angle, from 0 to 2. */
    COSINE,
    /** The square of the Euclidean distance. */
    L2,
    /** One minus the inner product, which may be negative. */
    INNER_PRODUCT
}
