/** The pipeline of {@code FT.AGGREGATE}: its steps, which turn documents into rows, and its reducers. */
@NullMarked
package io.mortise.search.aggregate;

import org.jspecify.annotations.NullMarked;
