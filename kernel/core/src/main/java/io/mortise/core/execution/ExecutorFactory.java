package io.mortise.core.execution;

import io.mortise.api.Subscription;
import io.mortise.core.bundle.Owner;
import io.mortise.core.bundle.Owners;
import io.mortise.core.command.CommandRegistry;
import io.mortise.core.command.RequestResolver;
import io.mortise.core.journal.JournalBuffer;
import io.mortise.core.keyspace.AtomicUnit;
import io.mortise.core.keyspace.Database;
import io.mortise.core.keyspace.Evictor;
import io.mortise.core.keyspace.KeyLookup;
import io.mortise.core.keyspace.KeyRemover;
import io.mortise.core.keyspace.ReadyKeys;
import io.mortise.core.keyspace.SharedKeyspace;
import io.mortise.core.keyspace.ThreadKeyspace;
import io.mortise.core.lock.BlockingLocks;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.memory.MemoryMeter;
import io.mortise.core.session.SessionFactory;
import io.mortise.core.session.SessionRegistry;
import io.mortise.core.statistics.ThreadCounters;
import io.mortise.protocol.RespWriter;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import io.mortise.spi.session.Worker.Purpose;
import io.mortise.spi.storage.StagedDatabases;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Assembles the objects with which one thread runs commands. It is the only class that knows all of them. */
public final class ExecutorFactory {

    private final SystemServer server;
    private final SharedKeyspace data;
    private final CommandRegistry commands;
    private final CommandHooks hooks;
    private final SessionFactory sessions;
    private final FailedWrites failedWrites;
    private final Owners owners;
    private final int replyLimit;

    /** The limit is the most bytes of replies that a thread may collect for one client. */
    public ExecutorFactory(
            SystemServer server,
            SharedKeyspace data,
            CommandRegistry commands,
            CommandHooks hooks,
            SessionFactory sessions,
            Owners owners,
            int replyLimit) {
        this.server = server;
        this.data = data;
        this.commands = commands;
        this.hooks = hooks;
        this.sessions = sessions;
        this.failedWrites = new FailedWrites(data.journal(), hooks.busy(), server);
        this.owners = owners;
        this.replyLimit = replyLimit;
    }

    /** An executor of clients' requests. With {@code slow}, for a thread whose commands may take long. */
    public CommandExecutor newExecutor(boolean slow) {
        return assemble(new ThreadLocks(data.gate(), slow), commands.forClients(), Purpose.NEW_WRITES, null)
                .executor();
    }

    /** A worker with locks of its own. */
    public Worker newWorker(Purpose purpose, Owner owner) {
        return newOwnWorker(purpose, owner);
    }

    /** The background thread for expiry and eviction. It has not been started. */
    public MaintenanceThread newMaintenanceThread() {
        Parts parts = assemble(new ThreadLocks(data.gate()), commands.forClients(), Purpose.NEW_WRITES, null);
        return new MaintenanceThread(
                parts.executor(),
                parts.remover(),
                parts.evictor(),
                data.databases(),
                data.budget(),
                data.expirySuspension(),
                () -> {
                    long now = data.clock().tick();
                    data.usage().tick(now);
                    data.counters().sampleRates();
                    return now;
                });
    }

    /** The bundles' timers. Their thread starts when the first is set. */
    public Timers newTimers() {
        return new Timers(
                () -> assemble(
                                new ThreadLocks(data.gate()),
                                commands.forWorkers(),
                                Purpose.NEW_WRITES,
                                hooks.guards()::workerWriteRefusal)
                        .executor(),
                sessions,
                data.clock(),
                data.expirySuspension());
    }

    /** Has the blocked clients look at their keys again, in the order in which they came. The caller holds no lock. */
    public void retryBlockedCommands() {
        List<Database> databases = data.databases().all();
        if (databases.stream().allMatch(database -> database.waitQueues().isEmpty())) {
            return;
        }
        try (ThreadLocks locks = new ThreadLocks(data.gate());
                CommandExecutor executor = assemble(locks, commands.forClients(), Purpose.NEW_WRITES, null)
                        .executor()) {
            new BlockingLocks(locks).withGate(() -> executor.retryBlockedCommands(databases));
        }
    }

    /** Opens empty databases that are to replace all the data. They have their own gate, so filling them stops no client. */
    public StagedDatabases stage(Owner owner) {
        SharedKeyspace staged = data.emptyCopy();
        CommandHooks none = CommandHooks.withoutRouting();
        SessionFactory stagedSessions = new SessionFactory(
                new SessionRegistry(owners), staged.databases(), none.busy(), staged.clock(), replyLimit);
        KernelWorker worker = new ExecutorFactory(
                        server, staged, new CommandRegistry(staged.hasher()), none, stagedSessions, owners, replyLimit)
                .newOwnWorker(Purpose.REPLAY, new Owner());
        return new KernelStagedDatabases(data, staged, worker, owner);
    }

    private KernelWorker newOwnWorker(Purpose purpose, Owner owner) {
        ThreadLocks locks = new ThreadLocks(data.gate());
        return newWorker(locks, purpose, owner, locks::close);
    }

    private KernelWorker newWorker(ThreadLocks locks, Purpose purpose, Owner owner, Runnable onClose) {
        Supplier<@Nullable String> writeRefusal =
                purpose == Purpose.NEW_WRITES ? hooks.guards()::workerWriteRefusal : null;
        CommandExecutor executor =
                assemble(locks, commands.forWorkers(), purpose, writeRefusal).executor();
        Subscription suspendedExpiry =
                purpose == Purpose.REPLAY ? data.expirySuspension().suspend() : () -> {};
        return new KernelWorker(executor, sessions, data.gate(), hooks.gateLoan(), owner, () -> {
            suspendedExpiry.close();
            onClose.run();
        });
    }

    private Parts assemble(
            ThreadLocks locks,
            RequestResolver resolver,
            Purpose purpose,
            @Nullable Supplier<@Nullable String> writeRefusal) {
        // A replay is neither journalled nor counted.
        ThreadCounters counters = new ThreadCounters();
        Subscription counting =
                purpose == Purpose.REPLAY ? () -> {} : data.counters().register(counters);
        JournalBuffer journal = new JournalBuffer(data.journal(), purpose == Purpose.REPLAY);

        ReadyKeys readyKeys = new ReadyKeys(locks);
        AtomicUnit unit = new AtomicUnit(journal, data.listeners(), data.clock(), counters, readyKeys, purpose);
        MemoryMeter meter = new MemoryMeter(data.budget(), data.heap(), journal, unit.isRepeat());
        KeyRemover remover = new KeyRemover(unit, data.hasher());
        KeyLookup lookup = new KeyLookup(locks, data.hasher(), remover, data.expirySuspension(), data.usage());
        ThreadKeyspace keyspace = new ThreadKeyspace(data.databases(), lookup, unit, meter, writeRefusal);
        Evictor evictor = new Evictor(data.databases(), data.budget(), data.hasher(), data.usage(), remover);

        RespWriter out = new RespWriter(replyLimit, data.heap()::mayAllocateBuffer);
        OomChecks oomChecks = new OomChecks(data.budget(), meter, evictor, resolver);
        RequestChecks checks = new RequestChecks(
                resolver, hooks.busy(), hooks.routing(), hooks.guards(), server.settings(), oomChecks, keyspace);
        ThreadObservers observers = new ThreadObservers(hooks.observers());
        HandlerRunner handlers = new HandlerRunner(
                server,
                out,
                keyspace,
                unit,
                resolver,
                checks,
                observers,
                hooks.busy(),
                failedWrites,
                workersWithin(locks));
        CommandExecutor executor = new CommandExecutor(
                out,
                locks,
                new KeyPrefetcher(resolver, data.databases(), lookup),
                new LockPlanner(locks, resolver, data.databases(), oomChecks, hooks.routing()),
                checks,
                oomChecks,
                hooks.postponements(),
                handlers,
                observers,
                unit,
                readyKeys,
                failedWrites,
                counting);
        return new Parts(executor, remover, evictor);
    }

    private WorkerFactory workersWithin(ThreadLocks locks) {
        return new WorkerFactory() {
            @Override
            public Owners owners() {
                return owners;
            }

            @Override
            public Worker open(Purpose purpose, Owner owner) {
                return newWorker(locks, purpose, owner, () -> {});
            }
        };
    }

    private record Parts(CommandExecutor executor, KeyRemover remover, Evictor evictor) {}
}
