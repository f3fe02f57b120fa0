package io.mortise.spi.snapshot;

import io.mortise.api.command.Scope;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Two ways to read all the data. Both require {@link Scope#SERVER}, so that they start from a consistent state. */
public interface Snapshots {

    /**
     * Begins a snapshot, or returns null if another is running. The calling command or transaction must not have
     * written yet.
     */
    @Nullable
    Snapshot begin();

    /** Like {@link #begin()}, for a snapshot in which some databases appear empty. */
    @Nullable
    Snapshot begin(Set<Integer> leftOut);

    /** Visits every key now, database by database, while all other commands wait. */
    default void visitAll(KeyVisitor visitor) throws IOException {
        visitAll(Set.of(), visitor);
    }

    /** Like {@link #visitAll(KeyVisitor)}, but passes over some databases. */
    void visitAll(Set<Integer> leftOut, KeyVisitor visitor) throws IOException;
}
