package io.mortise.api.engine;

import io.mortise.api.keyspace.Key;
import java.nio.file.Path;

/**
 * The parameters for opening a store.
 *
 * @param partitions the number of partitions; see {@link Key#partition}
 * @param hasher the hash function for keys and elements. A reopened store gets the same function as before.
 * @param folder a folder for this store alone. For a new store it is missing or empty. For a reopened store it holds
 *     the files that {@link Store#keep()} left. The engine creates the folder and its parents when it needs them.
 */
public record StoreContext(int partitions, Hasher hasher, Path folder) {}
