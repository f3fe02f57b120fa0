package io.mortise.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandObserver;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Wait;
import io.mortise.core.dispatch.Guards.Question;
import io.mortise.core.keyspace.Database;
import io.mortise.core.keyspace.Step;
import io.mortise.core.keyspace.WaitQueues;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.wire.EncodedMessage;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A request that waits for a key. A write, the deadline and the client's going race to end it, each on its own thread;
 * the monitor lets exactly one win.
 */
final class BlockedCommand implements Suspension, WaitQueues.Waiter {

    private final Dispatch dispatch;
    private final ClientSession session;
    private final Request request;
    private final Wait wait;
    private final Database database;
    private final boolean spread;
    private @Nullable Resumption resumption;
    private @Nullable Future<?> timer;
    private volatile boolean ended;

    BlockedCommand(Dispatch dispatch, ClientSession session, Request request, Wait wait) {
        this.dispatch = dispatch;
        this.session = session;
        this.request = request;
        this.wait = wait;
        this.database = dispatch.databases.get(session.database());
        this.spread = request.keys().stream()
                        .map(key -> key.partition(PartitionLocks.COUNT))
                        .distinct()
                        .count()
                > 1;
    }

    @Override
    public synchronized void start(Step step, Resumption whenEnded) {
        resumption = whenEnded;
        database.waiting().add(this);
        if (wait.deadline() != Wait.FOREVER) {
            // The clock is cut to whole milliseconds; one more keeps the timeout from ending early.
            timer = whenEnded.schedule(() -> interrupt(null), wait.deadline() - step.now() + 1);
        }
    }

    @Override
    public boolean isWaiting() {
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
        Desk desk = new Desk(dispatch, step);
        if (!canRunAt(desk)) {
            end(null);
            return true;
        }
        boolean replied = new CommandCall(desk, session, request, true).execute() == null;
        session.setReplyUnderWay(replied);
        desk.finish(session);
        if (replied) {
            end(desk.out().written());
        }
        return replied;
    }

    @Override
    public synchronized boolean interrupt(@Nullable String error) {
        if (ended) {
            return false;
        }
        CommandObserver observer = dispatch.observers.of(session);
        if (observer != null) {
            observer.interrupted(request.route().command(), error == null ? null : Bytes.of(error));
        }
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
        database.waiting().remove(this);
        if (timer != null) {
            timer.cancel(false);
        }
        return true;
    }

    Request request() {
        return request;
    }

    /** Has the session run the request anew, to be refused or to block again. */
    synchronized void runAgain() {
        if (!ended) {
            end(null);
        }
    }

    /** It cannot if it would now be refused, or if the key expired in a step that does not hold its other keys. */
    private boolean canRunAt(Desk desk) {
        if (Runner.refusal(desk, session, request, Question.ALL_ON_TRIAL) != null) {
            return false;
        }
        return desk.locks().isAlone()
                || (request.route().command().scope(request) == Scope.KEYS
                        && request.keys().stream().allMatch(key -> desk.step().holds(database, key)));
    }

    private void end(@Nullable Bytes reply) {
        cancel();
        requireNonNull(resumption).resume(reply);
    }
}
