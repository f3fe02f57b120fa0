package io.mortise.spi.snapshot;

import io.mortise.api.bytes.Bytes;
import io.mortise.spi.storage.NamedState;
import java.io.IOException;
import java.util.Map;

/**
 * The data as it was when the snapshot began. If a key is written before the snapshot has visited it, the kernel keeps
 * the old value in memory. The bundle that begins a snapshot must therefore call {@link #walk} soon, and exactly once.
 */
public interface Snapshot {

    /**
     * Returns the journal's position when the snapshot began. The writes after that position bring the snapshot up to
     * date.
     */
    long journalPosition();

    /** The number of keys in a database. */
    long size(int database);

    /** The number of keys with an expiry time in a database. */
    long expiringSize(int database);

    /** Returns the entries that each {@link NamedState} had when the snapshot began, by the state's name. */
    Map<String, Map<String, Bytes>> states();

    /**
     * Passes each key to the visitor once, including expired keys. No lock is held during a visit, and the databases
     * may be interleaved. Call this on a background thread. The next snapshot can begin once this method has returned
     * or thrown.
     *
     * @return false if the snapshot was cancelled
     */
    boolean walk(KeyVisitor visitor) throws IOException;

    /** Makes {@link #walk} return soon, without waiting for it. Thread-safe. */
    void cancel();
}
