package io.mortise.core.connection;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Protocol;
import io.mortise.core.execution.CommandExecutor;
import io.mortise.core.session.ClientSession;
import io.mortise.protocol.RespWriter;
import java.util.Collection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an I/O thread's clients answered while a busy command, usually a script, occupies the thread. From within that
 * command it runs the event loop for one round at a time. No request can use data then: each gets the busy error, or is
 * one such as {@code SCRIPT KILL} that needs no locks.
 */
final class BusyPolling {
    private static final long MIN_PAUSE_NANOS = 1_000_000;

    /** The pause after a round, as a multiple of its length. So the command keeps most of the thread's time. */
    private static final int PAUSE_FACTOR = 4;

    private final RespWriter out;
    private final TurnRunner turns;
    private final RequestBatch batch;
    private final Collection<ClientConnection> connections;
    private final Supplier<CommandExecutor> executors;
    private final Runnable poll;
    private @Nullable CommandExecutor standIn;
    private long nextRound = System.nanoTime();

    /** The buffer is the thread's, and the connections are a view of those that it serves. */
    BusyPolling(
            RespWriter out,
            TurnRunner turns,
            RequestBatch batch,
            Collection<ClientConnection> connections,
            Supplier<CommandExecutor> executors,
            Runnable poll) {
        this.out = out;
        this.turns = turns;
        this.batch = batch;
        this.connections = connections;
        this.executors = executors;
        this.poll = poll;
    }

    /** Runs a round if one is due. The busy session's replies so far are taken out of the buffer meanwhile. */
    void serveOthers(ClientSession busy) {
        long start = System.nanoTime();
        if (start - nextRound < 0) {
            return;
        }
        if (standIn == null) {
            standIn = executors.get();
        }
        connections.forEach(connection -> connection.setAsideIfOf(busy));
        Protocol protocol = out.protocol();
        Bytes replies = out.take();
        try {
            turns.withStandIn(standIn, () -> {
                batch.runWithinTurn();
                poll.run();
            });
        } finally {
            out.raw(replies);
            out.use(protocol);
        }
        long end = System.nanoTime();
        nextRound = end + Math.max(MIN_PAUSE_NANOS, PAUSE_FACTOR * (end - start));
    }
}
