/**
 * The {@code FT.*} commands, and the catalog of indexes. The definitions are a persistent state of the server. The indexes
 * themselves are only in memory, and are built from the keys.
 */
@NullMarked
package io.mortise.search;

import org.jspecify.annotations.NullMarked;
