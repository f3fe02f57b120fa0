package io.mortise.core;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.mortise.api.Report;
import io.mortise.api.Saving;
import io.mortise.api.Server;
import io.mortise.api.Specialist.Specialty;
import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.cluster.Routing;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.CommandObserver;
import io.mortise.api.command.CommandTable;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Guard;
import io.mortise.api.host.StartupException;
import io.mortise.api.journal.Journal;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.api.memory.Memory;
import io.mortise.api.net.Tls;
import io.mortise.api.session.Sessions;
import io.mortise.api.session.Users;
import io.mortise.api.session.Worker;
import io.mortise.api.setting.Settings;
import io.mortise.api.snapshot.Snapshots;
import io.mortise.api.storage.Staging;
import io.mortise.api.storage.Storage;
import io.mortise.core.bundle.Owners;
import io.mortise.core.dispatch.Dispatch;
import io.mortise.core.front.FrontEnd;
import io.mortise.core.keyspace.Databases;
import io.mortise.core.keyspace.Engines;
import io.mortise.core.keyspace.Housekeeper;
import io.mortise.core.keyspace.KernelSnapshots;
import io.mortise.core.keyspace.KernelStorage;
import io.mortise.core.keyspace.Keys;
import io.mortise.core.keyspace.Statistics;
import io.mortise.core.lock.Locks;
import io.mortise.core.lock.Locks.Outcome;
import io.mortise.core.lock.PatientLocks;
import io.mortise.core.setting.SettingRegistry;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The server from its start to its stop. */
final class RunningServer implements Server {

    private final String version;
    private final SettingRegistry settings;
    private final Storage storage;
    private final Databases databases;
    private final Dispatch dispatch;
    private final Extensions extensions;
    private final ShutdownDrains drains;
    private final Housekeeper housekeeper;
    private final Snapshots snapshots;
    private final Memory memory;
    private final Owners owners;
    private final Runnable stopRequest;
    private final AtomicInteger replicaRoles = new AtomicInteger();
    private @Nullable FrontEnd frontEnd;
    private volatile @Nullable Tls tls;
    private int port;
    private volatile boolean stopping;
    private volatile boolean prepared;
    private volatile boolean started;
    private volatile Saving forcedSaving = Saving.AS_CONFIGURED;

    RunningServer(String version, SettingRegistry settings, int databaseCount, Engines engines, Runnable stopRequest) {
        this.version = version;
        this.settings = settings;

        this.stopRequest = stopRequest;
        this.databases = new Databases(
                databaseCount,
                engines,
                settings.directory().resolve("mortise-stores"),
                InstantSource.system(),
                new Keys(new SecureRandom().nextLong(), settings.isClustered()));
        this.storage = new KernelStorage(databases);
        this.dispatch = new Dispatch(this, databases, settings.clientSettings(), settings.isClustered());
        this.extensions = new Extensions(this, dispatch, settings, databases);
        this.memory = new KernelMemory(databases, dispatch);
        this.owners = databases.owners();
        this.snapshots = new KernelSnapshots(databases, () -> dispatch.postpone(Command::mayWrite));
        this.drains = new ShutdownDrains(
                () -> List.of(dispatch.postpone(Command::mayWrite), databases.suspendExpiry()), this::drainExtensions);
        this.housekeeper = new Housekeeper(databases);
    }

    /** Starts the extensions, then the front end. After a failure the caller still has to {@link #stop()}. */
    void start(List<Contribution> contributions, FrontEnd chosen) throws StartupException {
        tls = chosen.prepareTls(settings);
        extensions.startAll(contributions);
        housekeeper.start();
        frontEnd = chosen;
        port = chosen.open(this, dispatch);
        extensions.readyAll();
        started = true;
        chosen.welcome();
    }

    /** Asks the extensions that are still getting ready to give up. Safe from anywhere. */
    void announceStop() {
        stopping = true;
    }

    /** Like {@link #shutDown}, for a thread that does not hold the gate. It does not wait for a busy command. */
    boolean shutDownFromOutside(Saving saving, boolean force) {
        return withGateUnlessBusy(saving, () -> completedFuture(shutDown(saving, force)))
                .join();
    }

    /** Like {@link #shutDownFromOutside}, but the extensions drain first. */
    boolean drainAndShutDownFromOutside(Saving saving, boolean force) {
        return withGateUnlessBusy(saving, () -> drainAndShutDown(saving, force)).join();
    }

    /** Begins the shutdown under the gate. Beside a busy command it forces a stop instead. */
    private CompletableFuture<Boolean> withGateUnlessBusy(
            Saving saving, Supplier<CompletableFuture<Boolean>> shutdown) {
        Locks locks = new Locks(databases.gate());
        PatientLocks patient = new PatientLocks(locks);
        try {
            // Nobody wakes this thread when a command turns busy, so it keeps looking.
            boolean alone = patient.awaitUnless(
                    () -> stopping || dispatch.busyRefusal() != null,
                    (ticket, insist) -> locks.takeGate(ticket) == Outcome.HELD ? Outcome.HELD : Outcome.RETRY_SOON);
            if (stopping) {
                return completedFuture(true);
            }
            if (alone && !databases.isTorn()) {
                return shutdown.get();
            }
        } finally {
            patient.leave();
            locks.close();
        }
        forcedSaving = saving;
        announceStop();
        stopRequest.run();
        return completedFuture(true);
    }

    /** No replica can acknowledge anything beside a busy command. */
    private List<CompletableFuture<?>> drainExtensions() {
        return dispatch.busyRefusal() != null || databases.isTorn() ? List.of() : extensions.drain();
    }

    /** Returns false if the data was to be made safe, and could not be. */
    boolean stop() {
        announceStop();
        Subscription pause = dispatch.postpone(Command::mayWrite);
        if (!prepared) {
            drains.run(() -> true, () -> true).join();
        }
        if (frontEnd != null) {
            frontEnd.close();
        }
        drains.abort();
        dispatch.endSessions();
        pause.close();
        housekeeper.close();
        boolean safe = prepared
                || (databases.isTorn() ? forcedSaving == Saving.NEVER : extensions.prepareForForcedStop(forcedSaving));
        extensions.stopAll();
        return databases.keepAndClose() && safe;
    }

    int port() {
        return port;
    }

    Extensions extensions() {
        return extensions;
    }

    @Override
    public String version() {
        return version;
    }

    @Override
    public String mode() {
        Specialty specialty = settings.specialty();
        return specialty != null ? specialty.mode() : Server.super.mode();
    }

    @Override
    public boolean holdsData() {
        return settings.specialty() == null;
    }

    @Override
    public int databaseCount() {
        return databases.count();
    }

    @Override
    public @Nullable Routing routing() {
        return dispatch.routing();
    }

    @Override
    public CommandTable commands() {
        return dispatch.table();
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public Tls tls() {
        return requireNonNull(tls, "The server has not started");
    }

    @Override
    public Sessions sessions() {
        return dispatch.sessions();
    }

    @Override
    public Users users() {
        return extensions.users();
    }

    @Override
    public Memory memory() {
        return memory;
    }

    @Override
    public Journal journal() {
        return databases.journal();
    }

    @Override
    public Subscription listen(KeyListener listener) {
        return owners.caller().own(databases.listen(listener));
    }

    @Override
    public Subscription guard(Guard guard) {
        return owners.caller().own(dispatch.guard(guard));
    }

    @Override
    public Subscription observe(CommandObserver observer) {
        return owners.caller().own(dispatch.observe(observer));
    }

    @Override
    public Subscription postpone(BiPredicate<Command, Arguments> rule) {
        return owners.caller().own(dispatch.postpone(rule));
    }

    @Override
    public Subscription suspendExpiry() {
        return owners.caller().own(databases.suspendExpiry());
    }

    @Override
    public Subscription actAsReplica() {
        Subscription suspended = databases.suspendExpiry();
        replicaRoles.incrementAndGet();
        return owners.caller().own(() -> {
            replicaRoles.decrementAndGet();
            suspended.close();
        });
    }

    @Override
    public boolean isReplica() {
        return replicaRoles.get() > 0;
    }

    @Override
    public Staging stage() {
        return dispatch.stage(owners.caller());
    }

    @Override
    public void resetStatistics() {
        databases.statistics().reset();
        extensions.resetStatistics();
    }

    @Override
    public Snapshots snapshots() {
        return snapshots;
    }

    @Override
    public Storage storage() {
        return storage;
    }

    @Override
    public Map<String, Bytes> libraries() {
        return databases.libraries().all();
    }

    @Override
    public void replaceLibraries(Map<String, Bytes> libraries) {
        databases.libraries().replaceAll(libraries);
    }

    @Override
    public void replaceLibrary(String name, @Nullable Bytes source) {
        databases.libraries().replace(name, source);
    }

    @Override
    public long librariesVersion() {
        return databases.libraries().version();
    }

    @Override
    public Worker worker(Worker.Purpose purpose) {
        return dispatch.worker(purpose, owners.caller());
    }

    @Override
    public long changeCount() {
        return databases.statistics().total(Statistics.Counter.KEYSPACE_CHANGES);
    }

    @Override
    public void report(Report report) {
        KernelReport.add(report, databases, sessions());

        report.add("clients", "maxclients", settings.clientSettings().maxClients.get());
        extensions.report(report);
    }

    @Override
    public @Nullable String notReadyReason() {
        if (stopping) {
            return "stopping";
        }
        if (dispatch.busyRefusal() != null) {
            return "BUSY with a script or another long command";
        }
        String reason = extensions.notReadyReason();
        return reason != null || started ? reason : "starting";
    }

    @Override
    public void announceEmptied(Call call) {
        extensions.announceEmptied(call);
    }

    @Override
    public boolean shutDown(Saving saving, boolean force) {
        String busy = dispatch.busyRefusal();
        if (busy == null) {
            if (!extensions.prepareToStop(saving, force) && !force) {
                return false;
            }
            prepared = true;
            databases.suspendExpiry(); // What has just been saved stays equal to the data.
            dispatch.guard(attempt -> attempt.command().has(Flag.WRITE) ? Dispatch.STOPPING : null);
        } else if (saving == Saving.NEVER) {
            forcedSaving = saving; // The extensions prepare once the busy command has ended.
        } else {
            throw new CommandException(busy);
        }
        announceStop();
        stopRequest.run();
        return true;
    }

    @Override
    public CompletableFuture<Boolean> drainAndShutDown(Saving saving, boolean force) {
        return drains.run(() -> shutDown(saving, force), () -> shutDownFromOutside(saving, force));
    }

    @Override
    public boolean abortShutdown() {
        return !stopping && drains.abort();
    }

    @Override
    public boolean isStopping() {
        return stopping;
    }
}
