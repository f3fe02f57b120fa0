package io.mortise.core.execution;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.core.bundle.ContextLoader;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.bundle.Owner;
import io.mortise.core.command.KernelCommandTable;
import io.mortise.core.command.Request;
import io.mortise.core.command.RequestResolver;
import io.mortise.core.keyspace.ExpirySuspension;
import io.mortise.core.keyspace.ServerClock;
import io.mortise.core.lock.BlockingLocks;
import io.mortise.core.session.ClientSession;
import io.mortise.core.session.SessionFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the actions of {@link io.mortise.api.Server#schedule} on one thread, each under the locks of its keys. */
public final class Timers implements AutoCloseable {

    /** How long the timers sleep before they look again whether they may run. */
    private static final long SUSPENDED_MILLIS = 20;

    /** Stands for the command of a timer. */
    private static final KernelCommandTable TABLE = new KernelCommandTable(List.of(Family.SERVER
            .command("timer", "[key...]")
            .summary("Stands for the action of a timer.")
            .arity(-1)
            .flags(Flag.WRITE)
            .keys(KeySpec.from(1, KeyFlag.READ_WRITE))
            .handler(call -> {})));

    private final FailureLog failures = new FailureLog(Timers.class);
    private final ScheduledThreadPoolExecutor thread =
            new ScheduledThreadPoolExecutor(1, task -> new Thread(task, "mortise-timers"));
    private final Supplier<CommandExecutor> executors;
    private final SessionFactory sessions;
    private final ServerClock clock;
    private final ExpirySuspension expirySuspension;

    /** What the thread works with. It is made for the first timer. */
    private @Nullable Runner runner;

    Timers(
            Supplier<CommandExecutor> executors,
            SessionFactory sessions,
            ServerClock clock,
            ExpirySuspension expirySuspension) {
        this.executors = executors;
        this.sessions = sessions;
        this.clock = clock;
        this.expirySuspension = expirySuspension;
        thread.setRemoveOnCancelPolicy(true);
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** See {@link io.mortise.api.Server#schedule}. */
    public CompletableFuture<Void> schedule(long time, int database, List<Bytes> keys, Handler action, Owner owner) {
        List<Bytes> arguments = Stream.concat(
                        Stream.of(Bytes.of("timer")), keys.stream().map(Bytes::copy))
                .toList();
        Timer timer = new Timer(time, database, arguments, action, new CompletableFuture<>());
        Subscription registration = owner.own(() -> timer.done().cancel(false));
        CompletableFuture<Void> unused = timer.done().whenComplete((result, failure) -> registration.close());
        enqueue(timer);
        return timer.done();
    }

    /** Drops the timers, and waits for the one that is running. */
    @Override
    public void close() {
        thread.shutdown();
        try {
            thread.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void enqueue(Timer timer) {
        try {
            long delay = Math.max(timer.time(), 0) - clock.now();
            Future<?> queued = thread.schedule(() -> fire(timer), delay, TimeUnit.MILLISECONDS);
            CompletableFuture<Void> unused = timer.done().whenComplete((result, failure) -> queued.cancel(false));
        } catch (RejectedExecutionException stopping) {
            timer.done().cancel(false);
        }
    }

    private void fire(Timer timer) {
        if (clock.now() < timer.time()) {
            enqueue(timer); // The executor's clock is not the wall clock, and may run ahead of it.
            return;
        }
        if (runner == null) {
            runner = new Runner(executors.get());
        }
        try {
            while (!runner.tryRun(timer)) {
                if (thread.isShutdown()) {
                    timer.done().cancel(false);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(SUSPENDED_MILLIS));
            }
            timer.done().complete(null);
        } catch (Throwable e) {
            failures.failed("Timer", timer.action(), e);
            timer.done().completeExceptionally(e);
        }
    }

    private record Timer(
            long time, int database, List<Bytes> arguments, Handler action, CompletableFuture<Void> done) {}

    /** The timers' own session. */
    private final class Runner {

        private final CommandExecutor executor;
        private final BlockingLocks locks;
        private final ClientSession session = sessions.create(new WorkerConnection(), true);
        private final RequestResolver resolver;

        Runner(CommandExecutor executor) {
            this.executor = executor;
            this.locks = new BlockingLocks(executor.locks());
            this.resolver = new RequestResolver(executor.resolver().hasher());
            resolver.serve(TABLE);
        }

        /** Runs the timer unless it has been cancelled. Returns false if timers have to wait. */
        boolean tryRun(Timer timer) {
            Request request = Request.of(timer.arguments());
            resolver.isWellFormed(request);
            session.select(timer.database());
            try {
                if (!locks.awaitUnless(timer.done()::isDone, ticket -> executor.lockKeys(session, request, ticket))) {
                    return true;
                }
                if (expirySuspension.isActive()) {
                    return false;
                }
                run(timer, request);
                return true;
            } finally {
                executor.locks().unlock();
                locks.leave();
            }
        }

        private void run(Timer timer, Request request) {
            executor.beginTurn(session);
            executor.out().clear();
            try (ContextLoader unused = ContextLoader.enter(ContextLoader.of(timer.action()))) {
                executor.apply(session, request, timer.action());
            } finally {
                executor.commit(session);
            }
        }
    }
}
