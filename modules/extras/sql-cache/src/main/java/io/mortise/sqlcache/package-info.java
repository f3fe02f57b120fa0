/** A read-through, write-behind cache in front of a SQL table. It shows slow I/O, an indexer, a handover and libraries. */
@NullMarked
package io.mortise.sqlcache;

import org.jspecify.annotations.NullMarked;
