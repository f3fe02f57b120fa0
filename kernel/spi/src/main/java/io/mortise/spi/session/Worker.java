package io.mortise.spi.session;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Guard;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Scope;
import java.util.List;
import java.util.function.Predicate;

/**
 * An internal client, through which a bundle runs commands without a connection. Use it on one thread, which must be
 * allowed to wait.
 *
 * <p>Each operation runs while no other command does. Guards are consulted only through
 * {@link Guard#workerWriteRefusal}. New writes are refused on a read-only replica, and once the server has begun to
 * save for its shutdown.
 *
 * <p>An operation throws {@link IllegalStateException} on a thread that is inside a command or one of its callbacks,
 * because it would deadlock. The kernel closes any worker that is still open when its bundle is unloaded.
 */
public interface Worker extends AutoCloseable {

    /**
     * Runs a request as if a client had sent it, so an open transaction queues it. Returns a view of the RESP2 reply.
     */
    Bytes run(List<Bytes> request);

    /**
     * Runs the requests as a pipeline, which is faster than one by one. Stops at the first reply that the test rejects.
     */
    void runAll(List<List<Bytes>> requests, Predicate<Bytes> acceptsReply);

    /**
     * Runs the handler as a write command with {@link Scope#SERVER} and no arguments. Its exceptions reach the caller.
     */
    void apply(Handler handler);

    /** Keeps other commands out while the batch runs. This makes each operation within the batch cheaper. */
    void exclusively(Runnable batch);

    /** Returns the worker's session. It is not listed among the clients until {@link #registerAsClient} is called. */
    SystemSession session();

    /**
     * Lists the worker among the clients, and reports its commands to the observers. Use this if the worker stands for
     * a connection that the bundle has opened, such as the link to a primary. {@code onClose} runs, on any thread, if
     * the session is closed, for example by {@code CLIENT KILL}.
     */
    void registerAsClient(String remoteAddress, String localAddress, Runnable onClose);

    @Override
    void close();

    /** Where a worker's writes come from. */
    enum Purpose {
        /** New writes, like a client's. */
        NEW_WRITES,
        /**
         * Writes from the AOF or the RDB file. They are not journalled, and raise no events. No key expires while the
         * worker is open, because a later write may have extended its life.
         */
        REPLAY,
        /**
         * Writes from a primary. They are journalled and raise events like new writes. They still see expired keys,
         * because the primary decides when those are deleted.
         */
        REPLICATION
    }
}
