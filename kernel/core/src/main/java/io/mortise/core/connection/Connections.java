package io.mortise.core.connection;

import io.mortise.core.bundle.Owner;
import io.mortise.core.execution.CommandExecutor;
import io.mortise.core.execution.ExecutorFactory;
import io.mortise.core.frontend.ClientSocket;
import io.mortise.core.frontend.FrontEnd;
import io.mortise.core.frontend.IoThread;
import io.mortise.core.frontend.RequestSink;
import io.mortise.core.journal.KernelJournal;
import io.mortise.core.keyspace.ServerClock;
import io.mortise.core.memory.JavaHeap;
import io.mortise.core.session.BusyState;
import io.mortise.core.session.ClientSession;
import io.mortise.core.session.SessionFactory;
import io.mortise.core.session.SessionRegistry;
import io.mortise.core.setting.SettingRegistry;
import io.mortise.core.statistics.ThreadCounters;
import io.mortise.protocol.RequestReader;
import io.mortise.spi.session.SessionInput;
import io.mortise.spi.session.SessionSocket;
import io.mortise.spi.statistics.Counter;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Gives each of a front end's I/O threads its connections, and the objects that those connections share. */
public final class Connections implements FrontEnd.IoThreads {

    /** The most long-running commands of one I/O thread's clients that run at once. */
    private static final int OWN_THREADS = 16;

    private final ExecutorFactory executors;
    private final SessionFactory sessionFactory;
    private final SessionRegistry sessions;
    private final ClientMemory clientMemory;
    private final SettingRegistry settings;
    private final KernelJournal journal;
    private final BusyState busy;
    private final ServerClock clock;
    private final JavaHeap heap;
    private final int clientLimit;
    private final List<KernelIoThread> threads = new CopyOnWriteArrayList<>();

    /** The limit is the most bytes that one client may have waiting in either direction. */
    public Connections(
            ExecutorFactory executors,
            SessionFactory sessionFactory,
            SessionRegistry sessions,
            ClientMemory clientMemory,
            SettingRegistry settings,
            KernelJournal journal,
            BusyState busy,
            ServerClock clock,
            JavaHeap heap,
            int clientLimit) {
        this.executors = executors;
        this.sessionFactory = sessionFactory;
        this.sessions = sessions;
        this.clientMemory = clientMemory;
        this.settings = settings;
        this.journal = journal;
        this.busy = busy;
        this.clock = clock;
        this.heap = heap;
        this.clientLimit = clientLimit;
    }

    @Override
    public IoThread open(ScheduledExecutorService thread, Runnable poll) {
        KernelIoThread opened = new KernelIoThread(new EventLoop(thread), poll);
        threads.add(opened);
        return opened;
    }

    /** Has one of the I/O threads serve a bundle's socket. Returns null if the front end has not opened yet. */
    public @Nullable SessionInput connect(SessionSocket socket, Owner owner) {
        if (threads.isEmpty()) {
            return null;
        }
        KernelIoThread thread = threads.get(ThreadLocalRandom.current().nextInt(threads.size()));
        return new BundleConnection(socket, thread, thread.loop, owner);
    }

    /** Ends the sessions that were still parked when the front end's threads ended, so that none keeps the gate. */
    public void endSessions() {
        threads.forEach(thread -> thread.connections().forEach(ClientConnection::leaveGate));
        threads.forEach(thread -> thread.turns.close());
        threads.forEach(thread -> thread.connections().forEach(ClientConnection::end));
    }

    private final class KernelIoThread implements IoThread {

        private final EventLoop loop;
        private final CommandExecutor executor = executors.newExecutor(false);
        private final TurnRunner turns;
        private final RequestBatch batch;
        private final HeldReplies heldReplies;
        private final Set<ClientConnection> open = new HashSet<>();

        KernelIoThread(EventLoop loop, Runnable poll) {
            this.loop = loop;
            this.turns = new TurnRunner(
                    executor,
                    new SlowCommandExecutor("mortise-slow", 1, () -> executors.newExecutor(true)),
                    new SlowCommandExecutor("mortise-long-running", OWN_THREADS, () -> executors.newExecutor(true)),
                    busy,
                    loop);
            this.batch = new RequestBatch(loop, executor.prefetcher());
            this.heldReplies = new HeldReplies(journal, loop);
            executor.whileBusy(new BusyPolling(
                    executor.out(), turns, batch, open, () -> executors.newExecutor(false), poll)::serveOthers);
            busy.onBegin(() -> loop.execute(this::stopWaiting));
            loop.everySecond(this::checkTimeLimits);
        }

        @Override
        public RequestSink connect(ClientSocket socket) {
            ThreadCounters counters = executor.counters();
            SocketSessionConnection link = new SocketSessionConnection(socket, loop);
            ClientSession session = sessionFactory.create(link, false);
            ClientLimits limits =
                    new ClientLimits(session, settings.clientSettings(), clientMemory, clock, counters, clientLimit);
            ClientOutput output = new ClientOutput(socket, session, limits, executor.out(), journal, heldReplies);
            RequestQueue queue = new RequestQueue(
                    new RequestReader(settings::maxStringLength, clientLimit, heap::mayAllocateBuffer),
                    executor.resolver());
            ClientConnection connection =
                    new ClientConnection(socket, session, queue, output, limits, turns, batch, loop, open::remove);
            link.bind(output::send, connection::close);
            output.onRelease(connection::adjustReading);

            open.add(connection);
            counters.increment(Counter.TOTAL_CONNECTIONS_RECEIVED);
            session.register();
            if (sessions.connected().size()
                    > settings.clientSettings().maxClients.get()) {
                counters.increment(Counter.REJECTED_CONNECTIONS);
                connection.reject("ERR max number of clients reached");
            }
            return connection;
        }

        @Override
        public void runReceived() {
            turns.withoutBusyCommands(batch::run);
        }

        List<ClientConnection> connections() {
            return List.copyOf(open);
        }

        private void checkTimeLimits() {
            connections().forEach(ClientConnection::checkTimeLimits);
            clientMemory.check(executor.counters());
        }

        /**
         * Has every connection that waits for a lock, or for a slow thread, try again. This runs on the I/O thread, so a
         * connection that begins to wait later has seen the busy state.
         */
        private void stopWaiting() {
            turns.recallSlowTurns();
            connections().forEach(ClientConnection::unpark);
        }
    }
}
