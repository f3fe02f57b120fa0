/**
 * Values that are one run of bytes for as long as they are small. Each class here is a short-lived view with no state of
 * its own: it converts its value to the large format at the limits, and from then on passes calls to that.
 */
@NullMarked
package io.mortise.engines.heap.packed;

import org.jspecify.annotations.NullMarked;
