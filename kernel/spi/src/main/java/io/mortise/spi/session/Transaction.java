package io.mortise.spi.session;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.Key;
import java.util.List;

/**
 * A session's queued commands and watched keys. While it is open the kernel checks and queues each command that is not
 * {@link Flag#UNQUEUED}; a command with {@link Scope#TRANSACTION} can then {@link Call#run} them atomically.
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

    /** Stops queueing, and forgets the queue and the watches. A list that {@link #queued()} gave stays whole. */
    void end();

    /** Watches one of the running command's keys. */
    void watch(Call call, Key key);

    /** The number of watched keys. */
    int watchCount();

    /** Whether a watched key has changed or expired by the time of the call. */
    boolean hasWatchedKeyChanged(Call call);

    /** Forgets the watches. */
    void unwatch();
}
