/**
 * The {@code FT.*} commands, and the catalog of indexes. The definitions are a persistent state of the server. The indexes
 * themselves are only in memory, and are built from the keys. In a cluster each shard indexes its own keys, and the client's node
 * combines the shards' parts of a query.
 */
@NullMarked
package io.mortise.search;

import org.jspecify.annotations.NullMarked;
