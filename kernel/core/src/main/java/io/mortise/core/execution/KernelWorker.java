package io.mortise.core.execution;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Scope;
import io.mortise.core.bundle.Owner;
import io.mortise.core.command.CommandEntry;
import io.mortise.core.command.Request;
import io.mortise.core.lock.BlockingLocks;
import io.mortise.core.lock.Gate;
import io.mortise.core.lock.GateLoan;
import io.mortise.core.session.ClientSession;
import io.mortise.core.session.SessionFactory;
import io.mortise.spi.session.SystemSession;
import io.mortise.spi.session.Worker;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** A bundle's own session. Each of its steps runs under the gate. */
final class KernelWorker implements Worker {

    /** Stands for the command of a handler that is given to {@link #apply}. */
    private static final CommandEntry ANONYMOUS = new CommandEntry(Family.SERVER
            .command("worker", "")
            .summary("Stands for the work of a bundle's own thread.")
            .arity(1)
            .flags(Flag.WRITE)
            .scope(Scope.SERVER)
            .handler(call -> {}));

    private final CommandExecutor executor;
    private final BlockingLocks locks;
    private final WorkerConnection connection = new WorkerConnection();
    private final ClientSession session;
    private final Gate gate;
    private final GateLoan gateLoan;
    private final boolean ofPlugin;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Subscription resources;
    private Subscription registration = () -> {};

    /** The resources are closed with the worker. */
    KernelWorker(
            CommandExecutor executor,
            SessionFactory sessions,
            Gate gate,
            GateLoan gateLoan,
            Owner owner,
            Subscription resources) {
        this.executor = executor;
        this.locks = new BlockingLocks(executor.locks());
        this.session = sessions.create(connection, true);
        this.gate = gate;
        this.gateLoan = gateLoan;
        this.ofPlugin = owner.isPlugin();
        this.resources = resources;
        this.registration = owner.own(this::closeBetweenSteps);
    }

    @Override
    public Bytes run(List<Bytes> request) {
        exclusively(() -> {
            executor.beginTurn(session);
            dispatch(Request.of(request));
        });
        return executor.out().written();
    }

    @Override
    public void runAll(List<List<Bytes>> requests, Predicate<Bytes> acceptsReply) {
        List<Request> pipeline = requests.stream().map(Request::of).toList();
        for (int index = 1; index < pipeline.size(); index++) {
            pipeline.get(index - 1).setNext(pipeline.get(index));
        }
        exclusively(() -> {
            for (int index = 0, preloaded = 0; index < pipeline.size(); index++) {
                Request request = pipeline.get(index);
                if (index == preloaded) {
                    preloaded += executor.preloadAll(session, pipeline.subList(index, pipeline.size()));
                }
                if (!request.isPrefetched()) {
                    executor.beginTurn(session);
                    executor.prefetcher().add(session, request);
                    executor.prefetcher().prefetch();
                }
                dispatch(request);
                if (!acceptsReply.test(executor.out().written())) {
                    return;
                }
            }
        });
    }

    @Override
    public void apply(Handler handler) {
        exclusively(() -> {
            executor.beginTurn(session);
            step(() -> executor.apply(session, Request.of(ANONYMOUS), handler));
        });
    }

    @Override
    public void exclusively(Runnable batch) {
        if (executor.locks().isExclusive()) {
            batch.run();
        } else if (!(ofPlugin && gateLoan.isAvailable()) && isWithinCommand()) {
            throw new IllegalStateException(
                    "A worker cannot run on a thread that is running a command or another worker; use Call.worker");
        } else if (ofPlugin) {
            gateLoan.withGate(locks, batch);
        } else {
            locks.withGate(batch);
        }
    }

    @Override
    public SystemSession session() {
        return session;
    }

    @Override
    public void registerAsClient(String remoteAddress, String localAddress, Runnable onClose) {
        connection.describe(remoteAddress, localAddress, onClose);
        session.register();
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            registration.close();
            session.end();
            executor.close();
            resources.close();
        }
    }

    /** Closes the worker from another thread than its own, which may still be taking steps. */
    void closeBetweenSteps() {
        if (closed.get() || isWithinCommand()) {
            close();
        } else {
            BlockingLocks.withGate(gate, this::close);
        }
    }

    private boolean isWithinCommand() {
        return gate.isHeldByCurrentThread() || gateLoan.isBorrowedByCurrentThread();
    }

    private void dispatch(Request request) {
        step(() -> executor.dispatch(session, request, false));
    }

    private void step(Runnable action) {
        if (closed.get()) {
            throw new IllegalStateException("The worker is closed");
        }
        executor.out().clear();
        try {
            action.run();
        } finally {
            executor.commit(session);
        }
    }
}
