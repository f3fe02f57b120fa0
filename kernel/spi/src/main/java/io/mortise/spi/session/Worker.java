package io.mortise.spi.session;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Guard;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Scope;
import java.util.List;
import java.util.function.Predicate;

/**
 * A session of a bundle's own, for use by one thread that may wait. Each of its steps runs while no other command does,
 * and guards are asked only about its {@linkplain Guard#workerWriteRefusal new writes}. Those are refused on a read-only
 * replica, and once the server has begun to save for its stop.
 *
 * <p>A step throws {@link IllegalStateException} on a thread that is running a command or a callback within one, where
 * it would wait for itself. The kernel closes a worker that is still open when its bundle leaves.
 */
public interface Worker extends AutoCloseable {

    /** Runs a request as a client's would be, queued if a transaction is open, and returns a view of its RESP2 reply. */
    Bytes run(List<Bytes> request);

    /** Runs requests as a pipeline, which is quicker than one by one, for as long as the test accepts their replies. */
    void runAll(List<List<Bytes>> requests, Predicate<Bytes> acceptsReply);

    /** Runs the handler as a write command with {@link Scope#SERVER} and no arguments. What it throws is thrown on. */
    void apply(Handler handler);

    /** Keeps other commands out for the whole batch, which makes each of its steps cheaper. */
    void exclusively(Runnable batch);

    /** Its session, which is not among the clients' unless it is {@linkplain #registerAsClient registered}. */
    SystemSession session();

    /**
     * Shows its session among the clients, and its commands to observers, as those of a connection that the bundle
     * has opened. The action is run, on any thread, when somebody closes the session.
     */
    void registerAsClient(String remoteAddress, String localAddress, Runnable onClose);

    @Override
    void close();

    /** What a worker's writes are. */
    enum Purpose {
        /** New writes, like a client's. */
        NEW_WRITES,
        /**
         * Writes that happened before. They are not journalled and raise no events, and while the worker is open nothing
         * expires, since a later write may have kept it alive.
         */
        REPLAY,
        /**
         * Writes that another server has made. They are journalled and raise events like new ones, but see expired
         * keys, since that server decides when those go.
         */
        REPLICATION
    }
}
