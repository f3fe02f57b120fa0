package io.mortise.core.execution;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Wait;
import io.mortise.core.command.Request;
import io.mortise.core.keyspace.Database;
import io.mortise.core.keyspace.WaitQueues;
import io.mortise.core.session.ClientSession;
import io.mortise.core.session.EncodedMessage;
import io.mortise.core.session.Suspension;
import io.mortise.core.session.Suspension.Resumption;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A request that waits for a key. A write, the deadline and the client's disconnection race to end it, each on its own
 * thread. The monitor lets exactly one of them win.
 */
final class BlockedCommand implements Suspension, WaitQueues.Waiter {

    private final ClientSession session;
    private final Request request;
    private final Wait wait;
    private final long blockedAt;
    private final Database database;
    private final CommandObservers observers;
    private final boolean multiPartition;
    private @Nullable Resumption resumption;
    private @Nullable Future<?> timer;
    private volatile boolean ended;

    BlockedCommand(
            ClientSession session,
            Request request,
            Wait wait,
            long blockedAt,
            Database database,
            CommandObservers observers) {
        this.session = session;
        this.request = request;
        this.wait = wait;
        this.blockedAt = blockedAt;
        this.database = database;
        this.observers = observers;
        this.multiPartition = Long.bitCount(request.partitions()) > 1;
    }

    @Override
    public synchronized void start(Resumption whenEnded) {
        resumption = whenEnded;
        database.waitQueues().add(this);
        // The clock is cut to whole milliseconds; one more keeps a timer from ending early.
        if (wait.retryAt() != Wait.FOREVER && (wait.deadline() == Wait.FOREVER || wait.retryAt() < wait.deadline())) {
            timer = whenEnded.schedule(() -> end(null), wait.retryAt() - blockedAt + 1);
        } else if (wait.deadline() != Wait.FOREVER) {
            timer = whenEnded.schedule(() -> interrupt(null), wait.deadline() - blockedAt + 1);
        }
    }

    @Override
    public boolean isWaiting() {
        return !ended;
    }

    @Override
    public boolean isClientsChoice() {
        return true;
    }

    @Override
    public Wait waitsFor() {
        return wait;
    }

    @Override
    public boolean isMultiPartition() {
        return multiPartition;
    }

    @Override
    public synchronized boolean interrupt(@Nullable String error) {
        if (ended) {
            return false;
        }
        observers.tell(
                observers.of(session),
                observer -> observer.interrupted(request.command(), error == null ? null : Bytes.of(error)));
        Consumer<Reply> writer = error == null ? Reply::nilArray : reply -> reply.error(error);
        end(new EncodedMessage(writer).encoded(session.protocol()));
        return true;
    }

    @Override
    public synchronized boolean cancel() {
        if (ended) {
            return false;
        }
        ended = true;
        database.waitQueues().remove(this);
        if (timer != null) {
            timer.cancel(false);
        }
        return true;
    }

    ClientSession session() {
        return session;
    }

    Request request() {
        return request;
    }

    /** Makes the attempt to serve the command if it still waits, and tells whether it waits no more. */
    synchronized boolean attempt(BooleanSupplier serve) {
        return ended || serve.getAsBoolean();
    }

    /** Ends the wait with the reply. With null, the session runs the request again itself. */
    synchronized void end(@Nullable Bytes reply) {
        if (cancel()) {
            requireNonNull(resumption).resume(reply);
        }
    }
}
