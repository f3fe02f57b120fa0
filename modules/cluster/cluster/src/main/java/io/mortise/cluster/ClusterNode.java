package io.mortise.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.mortise.api.Subscription;
import io.mortise.api.command.Call;
import io.mortise.api.host.StartupException;
import io.mortise.cluster.topology.Change;
import io.mortise.cluster.topology.Endpoint;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.Refusal;
import io.mortise.cluster.topology.SlotSet;
import io.mortise.cluster.topology.Topology;
import io.mortise.coordination.Address;
import io.mortise.coordination.Member;
import io.mortise.coordination.Network;
import io.mortise.coordination.Peer;
import io.mortise.replication.service.Replication;
import io.mortise.replication.service.Supervisor;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.SystemSession;
import io.mortise.spi.session.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running cluster node: its parts, and the few things that they all need. {@code CLUSTER RESET} makes a new one. */
final class ClusterNode implements Supervisor {

    private static final Logger LOG = LoggerFactory.getLogger(ClusterNode.class);

    /** How long a command waits for the cluster. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    /** How long a primary stops writing for a replica that is to take over. */
    private static final Duration YIELD = Duration.ofSeconds(5);

    private static final long BEAT_MILLIS = 50;
    private static final long POLL_MILLIS = 2;

    final SystemServer server;
    final ClusterSettings settings;
    final Replication replication;

    /** Threads that may wait: one for each command or request that is under way. */
    final ExecutorService errands;

    final Ledger ledger;
    final SlotRouter router;
    final Member member;
    final Bus bus;
    final Heartbeats heartbeats;
    final Exports exports;
    final Imports imports;
    final Broadcasts broadcasts;
    final Meetings meetings;

    private final int busPort;
    private final Node self;
    private final Steward steward;
    private final ScheduledExecutorService beats = Executors.newSingleThreadScheduledExecutor(threads("heartbeat"));
    private final List<Subscription> subscriptions = new ArrayList<>();

    private Address announcedBus;

    /** Whether all the parts exist. The bus and Raft may call before that. */
    private volatile boolean started;

    /** Opens the bus. The node serves nothing until it is {@linkplain #start started}. */
    ClusterNode(SystemServer server, ClusterSettings settings, Replication replication, ExecutorService errands)
            throws IOException, StartupException {
        this.server = server;
        this.settings = settings;
        this.replication = replication;
        this.errands = errands;
        this.busPort = settings.busPort(server);
        NodeFile file = NodeFile.open(filePath());
        Endpoint endpoint = settings.endpoint(server, busPort, "");
        this.self = new Node(file.id(), new SecureRandom().nextLong(), file.shard(), endpoint, false);
        this.ledger = new Ledger(filePath(), file, self, this::changed);
        this.router = new SlotRouter(this, settings, new View(ledger.topology(), self, false, false));
        this.announcedBus = new Address(endpoint.host(), endpoint.busPort());
        Path folder = filePath().resolveSibling(filePath().getFileName() + ".raft");
        this.member = Member.open(
                new Member.Options(file.id(), folder, busPort, announcedBus, Network.of(server)),
                ledger,
                this::receive);
        if (file.joined() && member.group() == null) {
            LOG.warn("The Raft log in {} is gone, so this node has left its cluster, and starts with no slots", folder);
            ledger.markAlone();
        }
        this.bus = new Bus(member);
        this.heartbeats =
                new Heartbeats(member, bus, settings, replication, requireNonNull(server.routing()), router::view);
        this.exports = new Exports(this);
        this.imports = new Imports(this);
        this.broadcasts = new Broadcasts(this);
        this.meetings = new Meetings(this, member);
        this.steward = new Steward(this, member, self);
        subscriptions.add(replication.supervise(this));
        subscriptions.add(requireNonNull(server.routing()).install(router));
    }

    void start() {
        started = true;
        steward.start();
        Future<?> unused = beats.scheduleWithFixedDelay(this::beat, 0, BEAT_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Stops acting for the cluster, and drops the keys. */
    void retire() {
        halt();
        exclusively(call -> {
            router.show(new View(Topology.of(self, 0, SlotSet.NONE), self, false, false));
            requireNonNull(server.routing()).routingChanged();
            replication.detach();
            replication.promote();
            call.keyspace().clear();
            return null;
        });
    }

    private void halt() {
        started = false;
        beats.shutdownNow();
        steward.stop();
    }

    void stop() {
        halt();
        member.close();
        subscriptions.forEach(Subscription::close);
    }

    String id() {
        return self.id();
    }

    View view() {
        return router.view();
    }

    Path filePath() {
        return server.settings().directory().resolve(settings.file.get());
    }

    Naming namingFor(SystemSession session) {
        return Naming.of(session, server, settings);
    }

    /** What this node should be known by now. */
    Endpoint endpoint() {
        Address seen = member.members().get(id());
        return settings.endpoint(server, busPort, seen == null ? "" : seen.host());
    }

    /** Passes a change of {@code cluster-announce-ip} or its bus port on. For the steward. */
    void announceBus() {
        Address wanted = new Address(settings.announcedHost.get(), endpoint().busPort());
        if (!wanted.equals(announcedBus)) {
            member.announce(wanted);
            announcedBus = wanted;
        }
    }

    /** Whether the node is lone or a member, rather than on its way into a cluster. */
    boolean isSettled() {
        return view().confirmed() && (member.group() == null || ledger.file().joined());
    }

    /** Has the change agreed, and returns once the view shows it. */
    void change(Change change) {
        until(this::isSettled, PATIENCE, "CLUSTERDOWN This node has not been able to join its cluster");
        Bus.await(
                ledger.propose(member, change).thenCompose(applied -> steward.catchUp()),
                PATIENCE,
                "CLUSTERDOWN The change was not confirmed, though it may still be made");
    }

    /** Returns once the view shows all that has been agreed. */
    void catchUp() {
        CompletableFuture<Void> applied = member.group() == null ? completedFuture(null) : member.catchUp();
        Bus.await(applied.thenCompose(done -> steward.catchUp()), PATIENCE, "CLUSTERDOWN The cluster does not answer");
    }

    /** Waits until whoever could be promoted in this primary's place has all that it has written. */
    void awaitSafety() {
        long epoch = view().shard().epoch();
        long offset = replication.status().offset();
        BooleanSupplier safe = () -> {
            boolean reached = steward.duty().isSafe(offset);
            view().requireLead();
            return reached && view().shard().epoch() == epoch;
        };
        until(safe, PATIENCE, "TRYAGAIN The replicas do not keep up");
    }

    /** Asks the primary to stop writing, and takes over once this replica has everything. */
    void takeOverGently() {
        until(() -> view().isInSync(), YIELD, "ERR This replica is not in sync");
        bus.call(view().primary(), new Message.Yield(), YIELD);
        takeOver(false);
    }

    void takeOver(boolean atAnyCost) {
        steward.duty().takeOver(atAnyCost);
        steward.wake();
    }

    /** Works on the data while no command runs. */
    <T extends @Nullable Object> T exclusively(Function<Call, T> action) {
        List<T> result = new ArrayList<>();
        try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
            worker.apply(call -> {
                if (server.isStopping()) {
                    throw new Refusal("ERR The node is stopping");
                }
                result.add(action.apply(call));
            });
        }
        return result.get(0);
    }

    /** Waits for the condition, or refuses with the error. */
    void until(BooleanSupplier condition, Duration limit, String error) {
        long deadline = heartbeats.now() + limit.toMillis();
        while (!condition.getAsBoolean()) {
            if (heartbeats.now() > deadline
                    || !started
                    || Thread.currentThread().isInterrupted()) {
                throw new Refusal(error);
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
        }
    }

    @Override
    public String identity() {
        return self.identity();
    }

    /** A member syncs only from its own shard's primary, and not from whoever has that one's address now. */
    @Override
    public @Nullable String syncRefusal(String identity) {
        View view = view();
        boolean served = identity.isEmpty() ? view.confirmed() : view.hasReplica(identity);
        return served ? null : "NOMASTERLINK This cluster node does not serve that replica now";
    }

    @Override
    public boolean mayCopyTo(String identity) {
        return identity.isEmpty() || steward.duty().mayCopyTo(identity);
    }

    @Override
    public void changed() {
        if (started) {
            steward.wake();
        }
    }

    static ThreadFactory threads(String job) {
        return task -> {
            Thread thread = new Thread(task, "mortise-cluster-" + job);
            thread.setDaemon(true);
            return thread;
        };
    }

    static void awaitEnd(ExecutorService threads) {
        try {
            if (!threads.awaitTermination(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                LOG.warn("A thread of the cluster node has not ended");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void beat() {
        try {
            heartbeats.beat();
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.error("The cluster node failed to send its heartbeats", e);
        }
    }

    private byte[] receive(Peer sender, byte[] message) {
        return Bus.encode(orRefusal(() -> answer(sender, Bus.decode(message))));
    }

    private Message answer(Peer sender, Message message) {
        if (!started) {
            throw new Refusal("TRYAGAIN The node is starting");
        }
        if (message instanceof Message.Meet meet) {
            return meetings.answer(sender, meet);
        }
        if (sender.group() == null || !sender.group().equals(member.group())) {
            throw new Refusal("ERR The nodes are not in one cluster");
        }
        if (message instanceof Message.Ping ping) {
            return heartbeats.answer(sender, ping);
        } else if (message instanceof Message.Publish publish) {
            broadcasts.take(publish);
        } else if (message instanceof Message.Result result) {
            bus.take(result);
        } else if (message instanceof Message.Errand errand) {
            errands.execute(() -> bus.report(sender, errand.number(), orRefusal(() -> carryOut(errand.request()))));
        }
        return new Message.Done(0);
    }

    private Message carryOut(Message request) {
        if (request instanceof Message.Vacate vacate) {
            return new Message.Done(exports.vacate(vacate.slot(), vacate.target()));
        } else if (request instanceof Message.Purge purge) {
            imports.purge(purge);
        } else if (request instanceof Message.Yield) {
            Bus.await(steward.pauseWrites(YIELD), YIELD, "TRYAGAIN The master cannot pause");
            awaitSafety();
        } else {
            throw new Refusal(
                    "ERR This node cannot carry out " + request.getClass().getSimpleName());
        }
        return new Message.Done(0);
    }

    private static Message orRefusal(Supplier<Message> answer) {
        try {
            return answer.get();
        } catch (Refusal e) {
            return new Message.Refused(e.error());
        }
    }
}
