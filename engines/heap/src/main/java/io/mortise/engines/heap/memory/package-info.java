/**
 * Room for records. A store's memory is a few large arrays, the slabs; they are cut into pages, each lent to one
 * partition, which cuts it into slots of one size. Nothing here knows what a slot holds.
 */
@NullMarked
package io.mortise.engines.heap.memory;

import org.jspecify.annotations.NullMarked;
