package io.mortise.persistence;

import java.io.IOException;

/** A save or a rewrite that has begun. Until its commit, a crash finds the files of before. */
interface Job {
    /** Writes and syncs the new file. It may take long, and other steps may run meanwhile. */
    void write() throws IOException;

    /** Puts the new file in force. */
    void commit() throws IOException;

    /** Removes what is of no use, after a failure or a cancellation. */
    void abandon() throws IOException;

    /** Saves, or rewrites. */
    interface Kind {
        /** Does what has to happen at the image's moment, under the gate. */
        Job begin(Image image) throws IOException;

        History history();
    }
}
