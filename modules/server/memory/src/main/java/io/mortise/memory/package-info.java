/**
 * {@code maxmemory} and the choice of keys to evict. The kernel decides when to evict, and deletes the keys. Without
 * this bundle the kernel still keeps the Java heap from running out.
 */
@NullMarked
package io.mortise.memory;

import org.jspecify.annotations.NullMarked;
