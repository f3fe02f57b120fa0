package io.mortise.core;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Report;
import io.mortise.api.Saving;
import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Guard;
import io.mortise.api.command.Handler;
import io.mortise.api.host.StartupException;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.Indexer;
import io.mortise.api.keyspace.Indexing;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.api.net.Tls;
import io.mortise.api.session.Users;
import io.mortise.api.setting.Settings;
import io.mortise.core.bundle.Owners;
import io.mortise.core.command.CommandRegistry;
import io.mortise.core.connection.ClientMemory;
import io.mortise.core.connection.Connections;
import io.mortise.core.execution.ClusterRouting;
import io.mortise.core.execution.CommandHooks;
import io.mortise.core.execution.ExecutorFactory;
import io.mortise.core.execution.MaintenanceThread;
import io.mortise.core.execution.Timers;
import io.mortise.core.frontend.FrontEnd;
import io.mortise.core.keyspace.Database;
import io.mortise.core.keyspace.Databases;
import io.mortise.core.keyspace.KernelStatistics;
import io.mortise.core.keyspace.KernelStorage;
import io.mortise.core.keyspace.ServerClock;
import io.mortise.core.keyspace.SharedKeyspace;
import io.mortise.core.lock.BlockingLocks;
import io.mortise.core.lock.Gate;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.memory.JavaHeap;
import io.mortise.core.memory.UsageTracker;
import io.mortise.core.session.SessionFactory;
import io.mortise.core.session.SessionRegistry;
import io.mortise.core.setting.SettingRegistry;
import io.mortise.core.snapshot.KernelSnapshots;
import io.mortise.core.store.EngineRegistry;
import io.mortise.core.store.HashSlot;
import io.mortise.core.store.KeyHasher;
import io.mortise.core.store.NamedStates;
import io.mortise.core.store.StoreFactory;
import io.mortise.core.store.StoreListeners;
import io.mortise.protocol.RespWriter;
import io.mortise.spi.RedisModule;
import io.mortise.spi.ServerModeProvider.ServerMode;
import io.mortise.spi.SystemServer;
import io.mortise.spi.command.CommandObserver;
import io.mortise.spi.command.CommandTable;
import io.mortise.spi.journal.Journal;
import io.mortise.spi.memory.Memory;
import io.mortise.spi.routing.Routing;
import io.mortise.spi.session.SessionInput;
import io.mortise.spi.session.SessionSocket;
import io.mortise.spi.session.Sessions;
import io.mortise.spi.session.Worker;
import io.mortise.spi.snapshot.Snapshots;
import io.mortise.spi.statistics.ServerStatistics;
import io.mortise.spi.storage.NamedState;
import io.mortise.spi.storage.StagedDatabases;
import io.mortise.spi.storage.Storage;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The server from its start to its stop. It assembles the kernel's layers, and offers them to the bundles. */
final class RunningServer implements SystemServer {

    private final String version;
    private final SettingRegistry settings;
    private final Owners owners = new Owners();
    private final StoreListeners storeListeners = new StoreListeners();
    private final NamedStates states = new NamedStates(owners);
    private final SessionRegistry sessions = new SessionRegistry(owners);
    private final AtomicInteger replicaRoles = new AtomicInteger();
    private final SharedKeyspace data;
    private final CommandRegistry commands;
    private final CommandHooks hooks;
    private final ExecutorFactory executors;
    private final Connections connections;
    private final MaintenanceThread maintenance;
    private final Timers timers;
    private final ExtensionRegistry extensions;
    private final Shutdown shutdown;
    private final Storage storage;
    private final Memory memory;
    private final Snapshots snapshots;
    private final ServerStatistics statistics;
    private @Nullable FrontEnd frontEnd;
    private volatile @Nullable Tls tls;
    private volatile boolean started;
    private int port;

    /** The stop request has another thread call {@link #stop()} soon. */
    RunningServer(
            String version, SettingRegistry settings, int databaseCount, EngineRegistry engines, Runnable stopRequest) {
        this.version = version;
        this.settings = settings;

        JavaHeap heap = new JavaHeap();
        ServerClock clock = new ServerClock(InstantSource.system());
        KeyHasher hasher = new KeyHasher(new SecureRandom().nextLong(), settings.isClustered());
        StoreFactory stores =
                new StoreFactory(engines, hasher, settings.directory().resolve("mortise-stores"));
        Databases databases =
                new Databases(Collections.nCopies(databaseCount, engines.initial()), stores, storeListeners, heap);
        this.data = SharedKeyspace.of(databases, owners, hasher, new UsageTracker(clock.now()), clock, heap);

        // One client may have a quarter of the heap waiting, in either direction.
        int clientLimit = (int) Math.min(Runtime.getRuntime().maxMemory() / 4, RespWriter.NO_LIMIT);
        this.commands = new CommandRegistry(hasher);
        this.hooks = CommandHooks.of(settings.isClustered() ? new ClusterRouting(data.gate(), sessions, owners) : null);
        SessionFactory sessionFactory = new SessionFactory(sessions, databases, hooks.busy(), clock, clientLimit);
        this.executors = new ExecutorFactory(this, data, commands, hooks, sessionFactory, owners, clientLimit);
        this.maintenance = executors.newMaintenanceThread();
        this.timers = executors.newTimers();

        ClientMemory clientMemory = new ClientMemory(sessions, heap);
        this.connections = new Connections(
                executors,
                sessionFactory,
                sessions,
                clientMemory,
                settings,
                data.journal(),
                hooks.busy(),
                clock,
                heap,
                clientLimit);

        this.extensions = new ExtensionRegistry(
                this,
                commands,
                hooks.guards(),
                hooks.gateLoan(),
                settings,
                data.gate(),
                owners,
                executors::retryBlockedCommands);
        this.shutdown = new Shutdown(
                extensions,
                data.gate(),
                data.journal(),
                hooks.busy(),
                hooks.guards(),
                data.expirySuspension(),
                hooks.postponements(),
                stopRequest);
        this.storage = new KernelStorage(databases, engines, stores, storeListeners, hasher, data.gate(), heap, owners);
        this.memory = new KernelMemory(data.budget(), heap, data.usage(), clientMemory, owners);
        this.statistics = new KernelStatistics(data.counters(), databases, clock);
        this.snapshots = new KernelSnapshots(
                databases::stores,
                states,
                data.journal(),
                data.gate(),
                heap,
                data.budget(),
                () -> hooks.postponements().add(Command::mayWrite),
                owners);
    }

    /** Starts the extensions, then the front end. After a failure the caller still has to {@link #stop()}. */
    void start(List<InstalledExtension> installed, FrontEnd chosen) throws StartupException {
        tls = chosen.prepareTls(settings);
        extensions.startAll(installed);
        maintenance.start();
        frontEnd = chosen;
        port = chosen.open(this, connections);
        extensions.readyAll();
        started = true;
        chosen.welcome();
    }

    /** Returns false if the data was to be made safe, and could not be. */
    boolean stop() {
        shutdown.drainAndDisconnect(frontEnd == null ? () -> {} : frontEnd::close, connections::endSessions);
        maintenance.close();
        timers.close();
        data.databases().all().forEach(database -> database.indexers().close());
        boolean safe = shutdown.prepareUnlessDone();
        extensions.stopAll();
        try {
            return storeListeners.closing(data.journal().hasDiverged()) && safe;
        } finally {
            data.databases().close();
        }
    }

    int port() {
        return port;
    }

    ExtensionRegistry extensions() {
        return extensions;
    }

    Shutdown shutdown() {
        return shutdown;
    }

    @Override
    public String version() {
        return version;
    }

    @Override
    public String mode() {
        ServerMode mode = settings.serverMode();
        return mode != null ? mode.mode() : SystemServer.super.mode();
    }

    @Override
    public boolean holdsData() {
        return settings.serverMode() == null;
    }

    @Override
    public int databaseCount() {
        return data.databases().count();
    }

    @Override
    public boolean isClustered() {
        return hooks.routing() != null;
    }

    @Override
    public int slotOf(Bytes name) {
        return HashSlot.of(name);
    }

    @Override
    public @Nullable Routing routing() {
        return hooks.routing();
    }

    @Override
    public CommandTable commands() {
        return commands.table();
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
        return sessions;
    }

    @Override
    public @Nullable SessionInput connect(SessionSocket socket) {
        return isStopping() ? null : connections.connect(socket, owners.caller());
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
        return data.journal();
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
    public ServerStatistics statistics() {
        return statistics;
    }

    @Override
    public NamedState state(String name) {
        return states.get(name);
    }

    @Override
    public Map<String, Map<String, Bytes>> states() {
        return states.copy();
    }

    @Override
    public void replaceStates(Map<String, Map<String, Bytes>> replacement) {
        states.replaceAll(replacement);
    }

    @Override
    public @Nullable DataType dataType(String name) {
        return extensions.dataType(name);
    }

    @Override
    public List<RedisModule> modules() {
        return extensions.modules();
    }

    @Override
    public Set<String> commandsOf(String bundleName) {
        return extensions.commandsOf(bundleName);
    }

    @Override
    public Indexing index(int number, Indexer indexer) {
        Database database = data.databases().get(number);
        return database.indexers()
                .register(indexer, database::store, data.hasher(), data.gate(), data.budget(), owners.caller());
    }

    @Override
    public CompletableFuture<Void> schedule(long time, int database, List<Bytes> keys, Handler action) {
        Objects.checkIndex(database, databaseCount());
        return timers.schedule(time, database, keys, action, owners.caller());
    }

    @Override
    public Subscription listen(KeyListener listener) {
        return owners.caller().own(data.listeners().add(listener));
    }

    @Override
    public Subscription guard(Guard guard) {
        return owners.caller().own(hooks.guards().add(guard));
    }

    @Override
    public Subscription observe(CommandObserver observer) {
        return owners.caller().own(hooks.observers().add(observer));
    }

    @Override
    public Subscription pauseClients(BiPredicate<Command, Arguments> rule) {
        return owners.caller().own(hooks.postponements().add(rule));
    }

    @Override
    public Subscription suspendExpiry() {
        return owners.caller().own(data.expirySuspension().suspend());
    }

    @Override
    public Subscription actAsReplica() {
        Subscription suspended = data.expirySuspension().suspend();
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
    public StagedDatabases stageDatabases() {
        return executors.stage(owners.caller());
    }

    @Override
    public Worker worker(Worker.Purpose purpose) {
        return executors.newWorker(purpose, owners.caller());
    }

    @Override
    public void resetStatistics() {
        data.counters().reset();
        extensions.resetStatistics();
    }

    @Override
    public void report(Report report) {
        if (data.gate().isHeldByCurrentThread()) {
            extensions.report(report);
        } else {
            BlockingLocks.withShare(data.gate(), () -> extensions.report(report));
        }
    }

    @Override
    public @Nullable String notReadyReason() {
        if (isStopping()) {
            return "stopping";
        }
        if (hooks.busy().isActive()) {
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
        return shutdown.begin(saving, force);
    }

    @Override
    public CompletableFuture<Boolean> drainAndShutDown(Saving saving, boolean force) {
        return shutdown.drainAndBegin(saving, force);
    }

    @Override
    public boolean abortShutdown() {
        return shutdown.abort();
    }

    @Override
    public boolean isStopping() {
        return shutdown.isAnnounced();
    }

    /** See {@link io.mortise.spi.Kernel#dataBytesOnHeap()}. */
    OptionalLong dataBytesOnHeap() {
        try (ThreadLocks locks = new ThreadLocks(data.gate())) {
            boolean shared = locks.tryShare(new Gate.Ticket(() -> {}));
            try {
                return shared ? OptionalLong.of(data.budget().bytesOnHeap()) : OptionalLong.empty();
            } finally {
                locks.stepAside();
            }
        }
    }
}
