package io.mortise.core;

import io.mortise.api.Saving;
import io.mortise.api.Subscription;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.core.execution.Guards;
import io.mortise.core.execution.Postponements;
import io.mortise.core.journal.KernelJournal;
import io.mortise.core.keyspace.ExpirySuspension;
import io.mortise.core.lock.BlockingLocks;
import io.mortise.core.lock.Gate;
import io.mortise.core.lock.LockOutcome;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.session.BusyState;
import io.mortise.spi.SystemServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Decides whether the server may stop, and has the extensions save their data first. */
final class Shutdown {

    private final ExtensionRegistry extensions;
    private final Gate gate;
    private final KernelJournal journal;
    private final BusyState busy;
    private final Guards guards;
    private final ExpirySuspension expirySuspension;
    private final Postponements postponements;
    private final ShutdownDrains drains;
    private final Runnable stopRequest;
    private volatile boolean announced;
    private volatile boolean prepared;

    /** How to save if the extensions can prepare only once the clients have gone. */
    private volatile Saving forcedSaving = Saving.AS_CONFIGURED;

    Shutdown(
            ExtensionRegistry extensions,
            Gate gate,
            KernelJournal journal,
            BusyState busy,
            Guards guards,
            ExpirySuspension expirySuspension,
            Postponements postponements,
            Runnable stopRequest) {
        this.extensions = extensions;
        this.gate = gate;
        this.journal = journal;
        this.busy = busy;
        this.guards = guards;
        this.expirySuspension = expirySuspension;
        this.postponements = postponements;
        this.drains =
                new ShutdownDrains(() -> List.of(pauseWrites(), expirySuspension.suspend()), this::drainExtensions);
        this.stopRequest = stopRequest;
    }

    /** Asks the extensions that are still getting ready to give up. Safe on any thread. */
    void announce() {
        announced = true;
    }

    boolean isAnnounced() {
        return announced;
    }

    /** See {@link SystemServer#shutDown}. The caller holds the gate, or runs beside a busy command. */
    boolean begin(Saving saving, boolean force) {
        String busyError = busy.error();
        if (busyError == null) {
            if (!extensions.prepareToStop(saving, force) && !force) {
                return false;
            }
            prepared = true;
            expirySuspension.suspend(); // What has just been saved stays equal to the data.
            guards.add(attempt -> attempt.command().has(Flag.WRITE) ? BusyState.STOPPING : null);
        } else if (saving != Saving.NEVER) {
            throw new CommandException(busyError);
        }
        requestStop(saving);
        return true;
    }

    /** Like {@link #begin}, for a thread that does not hold the gate. It does not wait for a busy command. */
    boolean beginFromOutside(Saving saving, boolean force) {
        return withGateUnlessBusy(saving, () -> CompletableFuture.completedFuture(begin(saving, force)))
                .join();
    }

    /** See {@link SystemServer#drainAndShutDown}. */
    CompletableFuture<Boolean> drainAndBegin(Saving saving, boolean force) {
        return drains.run(() -> begin(saving, force), () -> beginFromOutside(saving, force));
    }

    /** Like {@link #drainAndBegin}, for a thread that does not hold the gate. */
    boolean drainAndBeginFromOutside(Saving saving, boolean force) {
        return withGateUnlessBusy(saving, () -> drainAndBegin(saving, force)).join();
    }

    /** See {@link SystemServer#abortShutdown}. */
    boolean abort() {
        return !announced && drains.abort();
    }

    /** For a stop that is under way: lets the extensions drain if they have not, and then disconnects the clients. */
    void drainAndDisconnect(Runnable closeSockets, Runnable endSessions) {
        announce();
        Subscription pause = pauseWrites();
        if (!prepared) {
            drains.run(() -> true, () -> true).join();
        }
        closeSockets.run();
        drains.abort();
        endSessions.run();
        pause.close();
    }

    /** For a stop that is under way: has the extensions prepare if they have not, and tells whether the data is safe. */
    boolean prepareUnlessDone() {
        if (prepared) {
            return true;
        }
        return journal.hasDiverged() ? forcedSaving == Saving.NEVER : extensions.prepareForForcedStop(forcedSaving);
    }

    /** Begins the shutdown under the gate. Beside a busy command it forces a stop instead. */
    private CompletableFuture<Boolean> withGateUnlessBusy(
            Saving saving, Supplier<CompletableFuture<Boolean>> shutdown) {
        try (ThreadLocks locks = new ThreadLocks(gate)) {
            BlockingLocks blocking = new BlockingLocks(locks);
            try {
                // Nobody wakes this thread when a command turns busy, so it keeps looking.
                boolean exclusive = blocking.awaitUnless(
                        () -> announced || busy.isActive(),
                        ticket ->
                                locks.takeGate(ticket) == LockOutcome.HELD ? LockOutcome.HELD : LockOutcome.RETRY_SOON);
                if (announced) {
                    return CompletableFuture.completedFuture(true);
                }
                if (exclusive && !journal.hasDiverged()) {
                    return shutdown.get();
                }
            } finally {
                blocking.leave();
            }
        }
        requestStop(saving);
        return CompletableFuture.completedFuture(true);
    }

    /** No replica can acknowledge anything beside a busy command. */
    private List<CompletableFuture<?>> drainExtensions() {
        return busy.isActive() || journal.hasDiverged() ? List.of() : extensions.drain();
    }

    private Subscription pauseWrites() {
        return postponements.add(Command::mayWrite);
    }

    private void requestStop(Saving saving) {
        forcedSaving = saving;
        announce();
        stopRequest.run();
    }
}
