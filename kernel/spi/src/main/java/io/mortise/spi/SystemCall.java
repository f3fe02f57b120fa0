package io.mortise.spi;

import io.mortise.api.Server;
import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.Key;
import io.mortise.spi.session.SystemSession;
import io.mortise.spi.session.Worker;
import java.util.List;

/**
 * A {@link Call} with the methods that system bundles need. Every {@code Call} from the kernel implements this
 * interface.
 */
public interface SystemCall extends Call {

    /** Casts the call. */
    static SystemCall of(Call call) {
        return (SystemCall) call;
    }

    @Override
    SystemServer server();

    @Override
    SystemSession session();

    /** Returns whether access control would let this command run the nested request. The request must fit its arity. */
    boolean isPermitted(List<Bytes> request);

    /** Returns the keys that the command declares in this request. */
    List<Key> declaredKeys();

    /** Returns how many bytes the request takes as a RESP array. */
    long requestLength();

    /** Returns how many bytes of the reply have been written so far. */
    long replyLength();

    /** Records a change to something other than keys, so that a {@link Flag#VERBATIM} command is journalled. */
    void recordChange();

    /**
     * Sends the request to the replicas but not to the AOF. It follows the changes of the current command or
     * transaction.
     */
    void relayToReplicas();

    /**
     * Runs the action after the whole command, transaction or script has been journalled. The action runs in order with
     * the keyspace events, while the locks are still held. It must be quick, and must not use this call.
     *
     * @param bytes about how much memory the action retains. The kernel counts it with the changes that wait for the
     *     journal.
     */
    void afterJournal(long bytes, Runnable action);

    /**
     * Counts a nested request that this command has rejected itself, for the error statistics. The request may be
     * empty.
     */
    void recordRejection(List<Bytes> request, Bytes error);

    /**
     * Makes other clients get the error instead of waiting for this command, until the handler closes the subscription.
     * Commands with {@link Flag#ALLOW_BUSY} still run. Requires {@link Flag#LONG_RUNNING}. Several commands that
     * lock only their keys can be busy at once.
     */
    Subscription declareBusy(String error);

    /**
     * Lets the other clients of this command's I/O thread get their answers. A {@linkplain #declareBusy busy} command must
     * call this at least every millisecond or so; most calls return at once. It invalidates a captured reply.
     */
    void serveWhileBusy();

    /**
     * Gives this command up half done, because the server {@linkplain Server#isStopping is stopping}. Nothing more is
     * journalled, served or saved, as if the server had crashed before this command or its transaction.
     */
    void abandon();

    /**
     * Opens a worker that runs under this command's locks. The handler must close it. Requires {@link Scope#SERVER}.
     */
    Worker worker(Worker.Purpose purpose);
}
