package io.mortise.core.dispatch;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Wait;
import io.mortise.core.keyspace.Database;
import io.mortise.core.keyspace.Step;
import io.mortise.core.keyspace.WaitQueues;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.wire.RespWriter;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A request that waits for a key. A write, the deadline and the client's going race to end it, each on its own thread;
 * the monitor lets exactly one win, and the result then goes to the session's thread.
 */
final class BlockedCommand implements WaitQueues.Waiter {

    private final IoLane lane;
    private final ClientSession session;
    private final Request request;
    private final Wait wait;
    private final Database database;
    private final boolean spread;
    private final Resumption resumption;
    private @Nullable Future<?> timer;
    private volatile boolean ended;

    BlockedCommand(IoLane lane, ClientSession session, Request request, Wait wait, Resumption resumption) {
        this.lane = lane;
        this.session = session;
        this.request = request;
        this.wait = wait;
        this.database = lane.dispatch.databases.get(session.database());
        this.spread = request.keys().stream()
                        .map(key -> key.partition(PartitionLocks.COUNT))
                        .distinct()
                        .count()
                > 1;
        this.resumption = resumption;
    }

    /** Begins to wait, while the request's locks are held. */
    synchronized void start() {
        database.waiting().add(this);
        if (wait.deadline() != Wait.FOREVER) {
            // The clock is cut to whole milliseconds; one more keeps the timeout from ending early.
            long delay = wait.deadline() - lane.step.now() + 1;
            timer = lane.schedule(() -> interrupt(null), delay, TimeUnit.MILLISECONDS);
        }
    }

    boolean isWaiting() {
        return !ended;
    }

    @Override
    public Wait waitsFor() {
        return wait;
    }

    @Override
    public boolean isSpread() {
        return spread;
    }

    @Override
    public synchronized boolean serve(Step step) {
        if (ended) {
            return true;
        }
        if (!canRunIn(step)) {
            end(null);
            return true;
        }
        RespWriter out = newWriter();
        boolean replied = new CommandCall(lane.dispatch, step, session, request, out, true).execute() == null;
        step.finish();
        if (replied) {
            end(out.written());
        }
        return replied;
    }

    /** Ends the wait with the error, or as a timeout, and tells whether it was still going on. */
    synchronized boolean interrupt(@Nullable String error) {
        if (ended) {
            return false;
        }
        RespWriter out = newWriter();
        if (error == null) {
            out.nilArray();
        } else {
            out.error(error);
        }
        end(out.written());
        return true;
    }

    /** Ends the wait with no reply, and tells whether it was still going on. */
    synchronized boolean cancel() {
        if (ended) {
            return false;
        }
        ended = true;
        database.waiting().remove(this);
        if (timer != null) {
            timer.cancel(false);
        }
        return true;
    }

    /** It cannot if its command has gone, or if the key expired in a step that does not hold the command's other keys. */
    private boolean canRunIn(Step step) {
        if (Runner.malformation(lane.dispatch, request) != null) {
            return false;
        }
        return step.locks().isAlone()
                || (request.route().command().scope(request) == Scope.KEYS
                        && request.keys().stream().allMatch(key -> step.holds(database, key)));
    }

    private void end(@Nullable Bytes reply) {
        cancel();
        lane.execute(() -> resumption.resume(reply));
    }

    private RespWriter newWriter() {
        RespWriter out = new RespWriter(lane.dispatch.clientLimit);
        out.use(session.protocol());
        return out;
    }

    /** Goes on with the session, on its own thread. */
    interface Resumption {
        /** A null reply means that the session has to run the request again itself. */
        void resume(@Nullable Bytes reply);
    }
}
