package io.mortise.api.engine;

import io.mortise.api.Extension;

/**
 * A storage engine. Publish it as an OSGi service. An engine with settings is published as an {@link Extension} too.
 */
public interface StorageEngine {

    /** The name by which {@code storage-engine} selects it. */
    String name();

    /**
     * Opens a store. If the context's folder holds the files of a {@link Store#keep}, the store reopens them. Otherwise
     * it starts empty. Many stores are open at once: one for each database, and more while a database is being
     * replaced.
     */
    Store open(StoreContext context);

    /** Returns whether the stores implement {@link Store#keep()}, so that they can be reopened after a restart. */
    default boolean isPersistent() {
        return false;
    }

    /**
     * Returns whether the stores implement {@link Store#checkpoint}. After a crash the server then opens a checkpoint and
     * replays the writes that followed it, instead of rebuilding the store.
     */
    default boolean hasCheckpoints() {
        return false;
    }

    /** Returns whether a store may block on disk I/O. If so, the kernel runs its commands on background threads. */
    default boolean waitsForDisk() {
        return false;
    }

    /** Returns where the data lives. The default is derived from {@link #waitsForDisk} and {@link #isPersistent}. */
    default Residency residency() {
        return waitsForDisk() ? Residency.DISK : isPersistent() ? Residency.OFF_HEAP : Residency.HEAP;
    }
}
