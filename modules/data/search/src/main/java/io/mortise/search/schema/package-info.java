/** The definition of an index as {@code FT.CREATE} gives it, and the reading of a hash's or a JSON document's fields. */
@NullMarked
package io.mortise.search.schema;

import org.jspecify.annotations.NullMarked;
