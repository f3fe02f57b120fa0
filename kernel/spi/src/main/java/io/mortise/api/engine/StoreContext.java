package io.mortise.api.engine;

import io.mortise.api.keyspace.Key;
import java.nio.file.Path;

/**
 * What a store is opened with.
 *
 * @param partitions how many it has; see {@link Key#partition}
 * @param hasher the functions for {@link Key#hash()} and for elements. A {@linkplain Store#keep() kept}
 *     store is reopened under the function that it had.
 * @param folder belongs to this store alone. It is absent or empty for a new store, and holds the files of a kept one
 *     that is to be reopened. The engine creates it, and its parents, when it first needs it.
 */
public record StoreContext(int partitions, Hasher hasher, Path folder) {}
