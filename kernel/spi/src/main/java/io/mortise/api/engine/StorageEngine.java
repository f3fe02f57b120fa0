package io.mortise.api.engine;

import io.mortise.api.Extension;

/** A way to store data, published as a service. One with settings is published as an {@link Extension} too. */
public interface StorageEngine {

    /** The name by which {@code storage-engine} selects it. */
    String name();

    /**
     * Opens an empty store, or the kept one whose files are in the context's folder. Many are open at once: one for
     * each database, and more while one replaces another.
     */
    Store open(StoreContext context);

    /** Whether a store can be {@linkplain Store#keep() kept} and reopened. */
    default boolean isPersistent() {
        return false;
    }

    /** Whether using a store may wait for the disk, so that its commands must stay off the I/O threads. */
    default boolean waitsForDisk() {
        return false;
    }

    /** Where the data lives. By default, an engine whose stores can be reopened keeps it outside the Java heap. */
    default Residency residency() {
        return waitsForDisk() ? Residency.DISK : isPersistent() ? Residency.OFF_HEAP : Residency.HEAP;
    }
}
