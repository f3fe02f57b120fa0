package io.mortise.vectorindex;

/** How a vector's components are stored. */
public enum Quantization {
    /** As little-endian floats. */
    FLOAT32,
    /** As signed bytes, scaled so that the largest magnitude is 127. */
    INT8,
    /** As one bit each, set for a positive component, and padded to whole words of 64 bits. */
    BINARY
}
