/**
 * The limit on data, and the choice of what to evict. The kernel says when to look, and does the deleting; without this
 * bundle it still keeps the Java heap from running out.
 */
@NullMarked
package io.mortise.memory;

import org.jspecify.annotations.NullMarked;
