/**
 * Commands that treat a string as an array of bits, in which bit 0 is the highest bit of the first byte. Long strings
 * are read a chunk at a time, and changed in place.
 */
@NullMarked
package io.mortise.bitmaps;

import org.jspecify.annotations.NullMarked;
