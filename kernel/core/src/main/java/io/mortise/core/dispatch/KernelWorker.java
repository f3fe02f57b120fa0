package io.mortise.core.dispatch;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Scope;
import io.mortise.api.session.Session;
import io.mortise.api.session.Worker;
import io.mortise.core.keyspace.Step;
import io.mortise.core.lock.Locks;
import io.mortise.core.lock.PatientLocks;
import io.mortise.core.table.Route;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A bundle's own session. */
final class KernelWorker implements Worker {

    private static final Bytes[] NO_ARGUMENTS = {Bytes.EMPTY};

    private static final Route ANONYMOUS = new Route(Family.SERVER
            .command("worker", "")
            .summary("Stands for the work of a bundle's own thread.")
            .arity(1)
            .flags(Flag.WRITE)
            .scope(Scope.SERVER)
            .handler(call -> {}));

    private final Desk desk;
    private final PatientLocks locks;
    private final ClientSession session;
    private final Subscription suspendedExpiry;
    private final boolean ownsLocks;
    private volatile Runnable onClose = () -> {};

    /** A worker with locks of its own, or with those of the command that holds the gate on this thread. */
    KernelWorker(Dispatch dispatch, Purpose purpose, @Nullable Locks borrowed) {
        Locks used = borrowed != null ? borrowed : new Locks(dispatch.databases.gate());
        this.desk = new Desk(dispatch, new Step(dispatch.databases, used, purpose), true);
        this.locks = new PatientLocks(used);
        this.session = new ClientSession(dispatch, null, message -> {}, () -> onClose.run());
        this.suspendedExpiry = purpose == Purpose.REPLAY ? dispatch.databases.suspendExpiry() : () -> {};
        this.ownsLocks = borrowed == null;
    }

    @Override
    public Bytes run(List<Bytes> request) {
        step(() -> Runner.run(desk, session, new Request(request)));
        return desk.out().written();
    }

    @Override
    public void runAll(List<List<Bytes>> requests, Predicate<Bytes> acceptsReply) {
        RequestQueue queue = new RequestQueue();
        queue.add(requests.stream().map(words -> words.toArray(new Bytes[0])).toList(), false);
        exclusively(() -> {
            Request request = queue.first();
            while (request != null && acceptsReply.test(runPrefetched(request))) {
                request = request.next;
            }
        });
    }

    @Override
    public void apply(Handler handler) {
        step(() -> new CommandCall(desk, session, new Request(NO_ARGUMENTS, ANONYMOUS), false).apply(handler));
    }

    @Override
    public void exclusively(Runnable batch) {
        if (desk.locks().isAlone()) {
            batch.run();
        } else {
            locks.withGate(batch);
        }
    }

    @Override
    public Session session() {
        return session;
    }

    @Override
    public void enlist(String remoteAddress, String localAddress, Runnable whenClosed) {
        onClose = whenClosed;
        session.enlist(remoteAddress, localAddress);
    }

    @Override
    public void close() {
        session.end();
        suspendedExpiry.close();
        desk.step().retire();
        if (ownsLocks) {
            desk.locks().close();
        }
    }

    private Bytes runPrefetched(Request request) {
        if (!request.isResolved()) {
            session.noteActivity();
            Prefetch.keys(desk, session, request);
        }
        step(() -> Runner.run(desk, session, request));
        return desk.out().written();
    }

    private void step(Runnable action) {
        desk.out().clear();
        exclusively(() -> {
            try {
                action.run();
            } finally {
                desk.finish(session);
            }
        });
    }
}
