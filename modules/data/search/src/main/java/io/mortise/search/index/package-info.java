/**
 * The index in memory. It has an inverted index for each field, which finds candidates, and a {@link
 * io.mortise.search.index.Document} for each key, against which any condition can be checked.
 */
@NullMarked
package io.mortise.search.index;

import org.jspecify.annotations.NullMarked;
