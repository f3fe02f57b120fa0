/**
 * The storage engine that keeps its data on the Java heap. Each key is one record in a shared byte array, with no Java
 * object of its own; only what is too large for a record lives beside it.
 */
@NullMarked
package io.mortise.engines.heap;

import org.jspecify.annotations.NullMarked;
