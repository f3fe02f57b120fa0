/**
 * Vector sets: named vectors with JSON attributes, searched by cosine similarity. The HNSW graph is part of the key's value,
 * so whatever moves, copies, saves or counts the key does the same to its graph.
 */
@NullMarked
package io.mortise.vectorsets;

import org.jspecify.annotations.NullMarked;
