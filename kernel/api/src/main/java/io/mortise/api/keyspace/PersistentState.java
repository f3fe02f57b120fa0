package io.mortise.api.keyspace;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import java.util.Map;

/**
 * A small map that a bundle keeps beside the keys, such as the definitions of its indexes. It is saved and replicated with
 * the data, also while the bundle is not loaded, and {@code FLUSHALL} does not empty it. Change it with {@link
 * io.mortise.api.command.Call#putState}. Thread-safe.
 */
public interface PersistentState {

    /** The entries as they are now. The returned map never changes. */
    Map<String, Bytes> all();

    /** A number that starts at 0, and rises with every change. */
    long version();

    /**
     * Runs the action after each change until the subscription is closed, whether a command, loading or a primary made the
     * change. No other command runs meanwhile.
     */
    Subscription listen(Runnable action);
}
