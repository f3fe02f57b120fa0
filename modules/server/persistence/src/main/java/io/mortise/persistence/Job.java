package io.mortise.persistence;

import java.io.IOException;
import java.util.Set;

/** A running RDB save or AOF rewrite. Until its commit, a crash leaves the old files in effect. */
interface Job {
    /** Writes and syncs the new file. It may take long, and other steps may run meanwhile. */
    void write() throws IOException;

    /** Makes the new file the one that start-up loads. */
    void commit() throws IOException;

    /** Deletes the unfinished files after a failure or a cancellation. */
    void abandon() throws IOException;

    /** Creates the jobs of one kind: RDB saves or AOF rewrites. */
    interface Factory {
        /** Does the part of the job that must happen at the moment of the snapshot. The gate is held. */
        Job begin(DatasetImage image) throws IOException;

        JobHistory history();

        /** The databases that a job which begins now takes from checkpoints, and not from its image. Needs the gate. */
        default Set<Integer> toCheckpoint() {
            return Set.of();
        }
    }
}
