package io.mortise.api.engine;

import io.mortise.api.keyspace.Key;

/**
 * What a store is opened with.
 *
 * @param partitions how many it has; see {@link Key#partition}
 * @param hasher the function behind {@link Key#hash()}, for elements too. Its seed is new at each start.
 */
public record StoreContext(int partitions, Hasher hasher) {}
