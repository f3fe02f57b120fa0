package io.mortise.spi.snapshot;

import io.mortise.api.bytes.Bytes;
import io.mortise.spi.storage.NamedState;
import java.io.IOException;
import java.util.Map;

/**
 * The data at the moment when the snapshot began. Until its walk has passed a key, the first write to that key sets the
 * old value aside, so whoever begins a snapshot must {@link #walk} it, once and soon.
 */
public interface Snapshot {

    /** The journal's position at that moment: the snapshot and what follows the position make up the whole. */
    long journalPosition();

    /** The number of keys in a database. */
    long size(int database);

    /** The number of keys with an expiry time in a database. */
    long expiringSize(int database);

    /** The entries that the {@link NamedState} of that name had at that moment. */
    Map<String, Bytes> state(String name);

    /**
     * Gives the visitor each key once, expired or not, with no lock held. Databases may alternate. Call it on a
     * background thread; the next snapshot can begin when it has ended, however it ends.
     *
     * @return false if it was cancelled
     */
    boolean walk(KeyVisitor visitor) throws IOException;

    /** Has the walk end soon, and returns at once. Safe from anywhere. */
    void cancel();
}
