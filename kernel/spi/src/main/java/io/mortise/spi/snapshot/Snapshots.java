package io.mortise.spi.snapshot;

import io.mortise.api.command.Scope;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The ways to read all the data. Both need {@link Scope#SERVER}, which fixes the moment. */
public interface Snapshots {

    /** Begins a snapshot, or returns null while another is under way. The step that calls it must not have written. */
    @Nullable
    Snapshot begin();

    /** Visits every key now, database by database, while all other commands wait. */
    void visitAll(KeyVisitor visitor) throws IOException;
}
