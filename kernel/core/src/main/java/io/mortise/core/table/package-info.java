/** The command table: built from the extensions' declarations, immutable, and quick to search by a request's bytes. */
@NullMarked
package io.mortise.core.table;

import org.jspecify.annotations.NullMarked;
