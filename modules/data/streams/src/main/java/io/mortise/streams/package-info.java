/**
 * The stream commands: appending, trimming, ranges, blocking reads and consumer groups. They are journalled as their
 * changes and not verbatim, because most depend on the clock or on the boundaries of blocks.
 */
@NullMarked
package io.mortise.streams;

import org.jspecify.annotations.NullMarked;
