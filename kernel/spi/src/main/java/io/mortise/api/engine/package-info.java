/**
 * The interfaces that a storage engine implements. This package is in {@code mortise-spi}, and is as stable as the API.
 *
 * <p>A {@link io.mortise.api.engine.StorageEngine} opens one {@link io.mortise.api.engine.Store} for each database. A
 * store is divided into partitions, which hold the entries. The engine only stores data. The kernel does the locking,
 * decides when keys expire, deletes empty collections and writes the journal.
 */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.api.engine;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
