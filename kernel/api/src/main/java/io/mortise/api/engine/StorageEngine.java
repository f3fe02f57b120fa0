package io.mortise.api.engine;

import io.mortise.api.Extension;

/** A way to store data, published as a service. One with settings is published as an {@link Extension} too. */
public interface StorageEngine {

    /** The name by which {@code storage-engine} selects it. */
    String name();

    /** Opens an empty store. Many are open at once: one for each database, and more while one replaces another. */
    Store open(StoreContext context);
}
