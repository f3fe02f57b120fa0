/**
 * Nearest-neighbour search for other bundles. A {@link io.mortise.vectorindex.VectorSpace} encodes and compares vectors, a
 * {@link io.mortise.vectorindex.VectorIndex} keeps and searches an HNSW graph of them, and a {@link
 * io.mortise.vectorindex.GraphStore} says where that graph is stored. No type of JVector shows outside this package.
 */
@NullMarked
package io.mortise.vectorindex;

import org.jspecify.annotations.NullMarked;
