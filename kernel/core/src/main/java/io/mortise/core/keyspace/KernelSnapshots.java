package io.mortise.core.keyspace;

import io.mortise.api.Subscription;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.snapshot.KeyVisitor;
import io.mortise.api.snapshot.Snapshot;
import io.mortise.api.snapshot.Snapshots;
import io.mortise.core.lock.PartitionLocks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Begins snapshots, one at a time. */
public final class KernelSnapshots implements Snapshots {

    private static final int KEYS_PER_STEP = 256;

    private final Databases databases;
    private final Supplier<Subscription> writePause;
    private volatile boolean underWay;

    /** The pause has clients' writes wait until it is closed. */
    public KernelSnapshots(Databases databases, Supplier<Subscription> writePause) {
        this.databases = databases;
        this.writePause = writePause;
    }

    @Override
    public @Nullable Snapshot begin() {
        if (databases.isTorn() || underWay) {
            return null;
        }
        Snapshot begun = new SnapshotWalk(databases, writePause, () -> underWay = false);
        underWay = true;
        return new OwnedSnapshot(begun, databases.owners.caller());
    }

    @Override
    public void visitAll(KeyVisitor visitor) throws IOException {
        if (databases.isTorn()) {
            throw new IOException("A command was ended half done");
        }
        for (Database database : databases.all()) {
            Contents contents = database.contents();
            for (int index = 0; contents.wasEverFilled() && index < PartitionLocks.COUNT; index++) {
                visit(database.index, contents.store.partition(index), visitor);
            }
        }
    }

    private static void visit(int database, Partition partition, KeyVisitor visitor) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (long position = 0; position < Partition.END; entries.clear()) {
            position = partition.scan(position, KEYS_PER_STEP, entries::add);
            for (Entry entry : entries) {
                visitor.visit(database, entry.name(), entry.type(), entry.value(), entry.expiresAt());
            }
        }
    }
}
