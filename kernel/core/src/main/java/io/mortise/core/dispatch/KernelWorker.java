package io.mortise.core.dispatch;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Scope;
import io.mortise.api.session.Session;
import io.mortise.api.session.Worker;
import io.mortise.core.bundle.Owner;
import io.mortise.core.keyspace.Step;
import io.mortise.core.lock.GateLoan;
import io.mortise.core.lock.Locks;
import io.mortise.core.lock.PatientLocks;
import io.mortise.core.table.Route;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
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
    private final boolean ofPlugin;
    private final AtomicBoolean closed = new AtomicBoolean();
    private Subscription registration = () -> {};
    private volatile Runnable onClose = () -> {};

    /** A worker with locks of its own, or with those of the command that holds the gate on this thread. */
    KernelWorker(Dispatch dispatch, Purpose purpose, @Nullable Locks borrowed, Owner owner) {
        Locks used = borrowed != null ? borrowed : new Locks(dispatch.databases.gate());
        this.desk = new Desk(dispatch, new Step(dispatch.databases, used, purpose), true);
        this.locks = new PatientLocks(used);
        this.session = new ClientSession(dispatch, null, message -> {}, () -> onClose.run());
        this.suspendedExpiry = purpose == Purpose.REPLAY ? dispatch.databases.suspendExpiry() : () -> {};
        this.ownsLocks = borrowed == null;
        this.ofPlugin = owner.isPlugin();
        if (purpose == Purpose.WORK) {
            desk.step().checkWrites(dispatch::workerWriteRefusal);
        }
        this.registration = owner.own(this::closeBetweenSteps);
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
            return;
        }
        GateLoan loan = desk.dispatch().gateLoan;
        if (!(ofPlugin && loan.isAvailable()) && isWithinCommand()) {
            throw new IllegalStateException(
                    "A worker cannot run on a thread that is running a command or another worker; use Call.worker");
        }
        if (ofPlugin) {
            loan.withGate(locks, batch);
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
        if (closed.getAndSet(true)) {
            return;
        }
        registration.close();
        session.end();
        suspendedExpiry.close();
        desk.step().retire();
        if (ownsLocks) {
            desk.locks().close();
        }
    }

    /** Closes the worker from another thread than its own, which may still be taking steps. */
    void closeBetweenSteps() {
        if (closed.get() || isWithinCommand()) {
            close();
            return;
        }
        try (Locks own = new Locks(desk.dispatch().databases.gate())) {
            new PatientLocks(own).withGate(this::close);
        }
    }

    private boolean isWithinCommand() {
        return desk.dispatch().databases.gate().isHeldByCurrentThread()
                || desk.dispatch().gateLoan.isBorrowedByCurrentThread();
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
            if (closed.get()) {
                throw new IllegalStateException("The worker is closed");
            }
            desk.dispatch().observers.batchStarting(desk.step(), session);
            try {
                action.run();
            } finally {
                desk.finish(session);
            }
        });
    }
}
