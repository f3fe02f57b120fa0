/**
 * The stream commands: appending, trimming, ranges, blocking reads and consumer groups. None is journalled as its
 * request, because most depend on the clock or on where blocks end; the stream records its own changes.
 */
@NullMarked
package io.mortise.streams;

import org.jspecify.annotations.NullMarked;
