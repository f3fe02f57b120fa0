package io.mortise.api.keyspace;

import io.mortise.api.Subscription;
import java.util.concurrent.CompletableFuture;

/** The registration of an {@link Indexer}. Thread-safe. A call of the indexer that has begun may outlast {@link #close()}. */
public interface Indexing extends Subscription {

    /**
     * Completes when the walk has added every existing key. Until then the index is only a part of the truth. The future
     * fails if the indexer has thrown or the registration is closed, since the index is no longer kept up to date.
     *
     * <p>Ask again for each use of the index: after {@link Indexer#clear()} or a failure there is a new future.
     */
    CompletableFuture<Void> built();

    /** How far the walk has come, from 0 to 1. */
    double progress();
}
