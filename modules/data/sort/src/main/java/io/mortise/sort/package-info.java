/**
 * Sorts the elements of a list, set or sorted set. Patterns let each element name the keys that hold its weight and
 * the values to return.
 */
@NullMarked
package io.mortise.sort;

import org.jspecify.annotations.NullMarked;
