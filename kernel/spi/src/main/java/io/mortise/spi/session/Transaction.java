package io.mortise.spi.session;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.Key;
import java.util.List;

/**
 * A session's queued commands and watched keys. While the transaction is open, the kernel checks and queues each
 * command that lacks {@link Flag#UNQUEUED}. A command with {@link Scope#TRANSACTION} can then run them atomically with
 * {@link Call#run}.
 */
public interface Transaction {

    /** Whether commands are being queued. */
    boolean isOpen();

    /** Starts to queue. */
    void begin();

    /** The queued requests. */
    List<List<Bytes>> queued();

    /** About how many bytes the queued requests take. */
    long queuedBytes();

    /** Whether a command was refused while queueing. */
    boolean hasQueueingError();

    /**
     * Stops queueing, and clears the queue and the watched keys. A list that {@link #queued()} has returned is not
     * cleared.
     */
    void end();

    /** Watches one of the running command's keys. */
    void watch(Call call, Key key);

    /** The number of watched keys. */
    int watchCount();

    /** Returns whether a watched key has changed, or has expired by the call's time. */
    boolean hasWatchedKeyChanged(Call call);

    /** Stops watching all keys. */
    void unwatch();
}
