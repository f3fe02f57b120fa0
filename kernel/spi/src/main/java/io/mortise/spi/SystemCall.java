package io.mortise.spi;

import io.mortise.api.Server;
import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.spi.session.SystemSession;
import io.mortise.spi.session.Worker;
import java.util.List;

/** One run of a command, as system bundles see it. Every {@link Call} is one. */
public interface SystemCall extends Call {

    /** The same call, with the methods that only system bundles need. */
    static SystemCall of(Call call) {
        return (SystemCall) call;
    }

    @Override
    SystemServer server();

    @Override
    SystemSession session();

    /** Whether the guards that decide who may do what would let this command run a request that fits its arity. */
    boolean isPermitted(List<Bytes> request);

    /** Counts a change to something other than keys, for which a {@link Flag#VERBATIM} command is journalled. */
    void recordChange();

    /** Passes the request on to the replicas, after the changes of the step that it is part of. */
    void relayToReplicas();

    /**
     * Runs the action when the whole command, transaction or script has been journalled, in its place among the keyspace
     * events, and with the locks still held. It must be quick, and must not use this call.
     *
     * @param bytes about how much memory the action keeps, which counts among the changes that wait for the journal
     */
    void afterJournal(long bytes, Runnable action);

    /** Counts a request, perhaps an empty one, that this command was asked to run and has itself refused. */
    void recordRejection(List<Bytes> request, Bytes error);

    /**
     * Stops other clients from waiting for this command, until the handler closes the subscription. Their requests get
     * the error, but for {@link Flag#ALLOW_BUSY} commands. Needs {@link Scope#SERVER} and {@link Flag#LONG_RUNNING}.
     */
    Subscription declareBusy(String error);

    /**
     * Gives up half done, when the server {@linkplain Server#isStopping is stopping}. It then ends as if it had crashed
     * before this command or its transaction: nothing more is journalled, served or saved. Needs {@link Scope#SERVER}.
     */
    void abandon();

    /** Opens a session that runs within this command's locks, and that the handler closes. Needs {@link Scope#SERVER}. */
    Worker worker(Worker.Purpose purpose);
}
