package io.mortise.core.keyspace;

import static java.util.Objects.requireNonNull;

import io.mortise.core.store.LockedStore;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The partitions in which an atomic unit has changed the number of keys. Nearly all units stay within one store. */
final class ChangedCounts {

    private final Map<LockedStore, Long> inOtherStores = new HashMap<>();
    private @Nullable LockedStore store;
    private long partitions;

    @SuppressWarnings("ReferenceEquality") // A needless store of a reference costs a write barrier.
    void add(LockedStore changed, long changedPartitions) {
        if (store != changed && partitions == 0) {
            store = changed;
        }
        if (store == changed) {
            partitions |= changedPartitions;
        } else {
            inOtherStores.merge(changed, changedPartitions, (before, added) -> before | added);
        }
    }

    void publish() {
        if (partitions == 0) {
            return;
        }
        try {
            requireNonNull(store).publishCounts(partitions);
            inOtherStores.forEach(LockedStore::publishCounts);
        } finally {
            partitions = 0;
            inOtherStores.clear();
        }
    }
}
