/**
 * Redis 8.8's arrays: strings at any of 2⁶⁴ - 1 indexes, with a cursor for appending and for ring buffers. Every index and
 * length in this package is an unsigned {@code long}.
 */
@NullMarked
package io.mortise.arrays;

import org.jspecify.annotations.NullMarked;
