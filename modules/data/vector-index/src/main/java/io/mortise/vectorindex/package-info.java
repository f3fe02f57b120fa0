/**
 * Nearest-neighbour search for other bundles. A {@link io.mortise.vectorindex.VectorSpace} encodes and compares vectors, a
 * {@link io.mortise.vectorindex.VectorIndex} keeps and searches an HNSW graph of them, and a {@link
 * io.mortise.vectorindex.GraphStore} says where that graph is stored. No type of JVector shows outside this package.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.vectorindex;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
