package io.mortise.core.snapshot;

import io.mortise.api.Subscription;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.core.bundle.Owner;
import io.mortise.core.bundle.Owners;
import io.mortise.core.journal.KernelJournal;
import io.mortise.core.lock.Gate;
import io.mortise.core.memory.JavaHeap;
import io.mortise.core.memory.MemoryBudget;
import io.mortise.core.store.LockedStore;
import io.mortise.core.store.NamedStates;
import io.mortise.spi.snapshot.KeyVisitor;
import io.mortise.spi.snapshot.Snapshot;
import io.mortise.spi.snapshot.Snapshots;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Begins snapshots, one at a time. */
public final class KernelSnapshots implements Snapshots {

    private static final int KEYS_PER_SCAN = 256;

    private final Supplier<List<LockedStore>> stores;
    private final NamedStates states;
    private final KernelJournal journal;
    private final Gate gate;
    private final JavaHeap heap;
    private final MemoryBudget budget;
    private final Supplier<Subscription> writePause;
    private final Owners owners;
    private volatile boolean underWay;

    /**
     * Creates the service.
     *
     * @param stores gives each database's current store
     * @param writePause makes clients' writes wait until the subscription is closed
     */
    public KernelSnapshots(
            Supplier<List<LockedStore>> stores,
            NamedStates states,
            KernelJournal journal,
            Gate gate,
            JavaHeap heap,
            MemoryBudget budget,
            Supplier<Subscription> writePause,
            Owners owners) {
        this.stores = stores;
        this.states = states;
        this.journal = journal;
        this.gate = gate;
        this.heap = heap;
        this.budget = budget;
        this.writePause = writePause;
        this.owners = owners;
    }

    @Override
    public @Nullable Snapshot begin() {
        return begin(Set.of(), owners.caller());
    }

    @Override
    public @Nullable Snapshot begin(Set<Integer> leftOut) {
        return begin(leftOut, owners.caller());
    }

    private @Nullable Snapshot begin(Set<Integer> leftOut, Owner owner) {
        if (journal.hasDiverged() || underWay) {
            return null;
        }
        Snapshot begun = new SnapshotWalk(
                stores.get(), leftOut, states.copy(), journal.position(), gate, heap, budget, writePause, () -> {
                    underWay = false;
                });
        underWay = true;
        return new OwnedSnapshot(begun, owner);
    }

    @Override
    public void visitAll(Set<Integer> leftOut, KeyVisitor visitor) throws IOException {
        if (journal.hasDiverged()) {
            throw new IOException("A command was ended half done");
        }
        List<LockedStore> all = stores.get();
        for (int database = 0; database < all.size(); database++) {
            if (leftOut.contains(database)) {
                continue;
            }
            for (Partition partition : all.get(database).partitions()) {
                visit(database, partition, visitor);
            }
        }
    }

    private static void visit(int database, Partition partition, KeyVisitor visitor) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (long position = 0; position < Partition.END; entries.clear()) {
            position = partition.scan(position, KEYS_PER_SCAN, entries::add);
            for (Entry entry : entries) {
                visitor.visit(database, entry.name(), entry.type(), entry.value(), entry.expiresAt());
            }
        }
    }
}
