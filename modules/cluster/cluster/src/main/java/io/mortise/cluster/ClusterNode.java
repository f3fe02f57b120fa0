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



    private static final long BEAT_MILLIS = 50;

    final SystemServer server;

    /** Threads that may wait: one for each command or request that is under way. */
    final ExecutorService errands;

    final Ledger ledger;
    final SlotTable table;
    final Member member;
    
    final Heartbeats heartbeats;
    final Imports imports;
    final Meetings meetings;
    final TopologyChanges changes;
    final SlotHandover handover;
    final ManualFailover failover;

    private final ClusterSettings settings;
    private final Replication replication;
    private final Node self;
    private final NodeTasks tasks;
    private final Duty duty;
    private final MessageDispatcher dispatcher;
    private final Steward steward;
    private final ScheduledExecutorService beats = Executors.newSingleThreadScheduledExecutor(ClusterThreads.named("heartbeat"));
    private final List<Subscription> subscriptions = new ArrayList<>();


    /** Whether all the parts exist. The bus and Raft may call before that. */
    private volatile boolean started;

    /** Opens the bus. The node serves nothing until it is {@linkplain #start started}. */
    ClusterNode(SystemServer server, ClusterSettings settings, Replication replication, ExecutorService errands)
            throws IOException, StartupException {
        this.server = server;
        this.settings = settings;
        this.replication = replication;
        this.errands = errands;
        int busPort = settings.busPort(server);
        NodeFile file = NodeFile.open(filePath());
        Endpoint endpoint = settings.endpoint(server, busPort, "");
        this.self = new Node(file.id(), new SecureRandom().nextLong(), file.shard(), endpoint, false);
        this.ledger = new Ledger(filePath(), file, self, this::changed);
        this.table = new SlotTable( settings, new View(ledger.topology(), self, false, false));
        Address announcedBus = new Address(endpoint.host(), endpoint.busPort());
        Path folder = filePath().resolveSibling(filePath().getFileName() + ".raft");
        this.member = Member.open(
                new Member.Options(file.id(), folder, busPort, announcedBus, Network.of(server)),
                ledger,
                this::receive);
        if (file.joined() && member.group() == null) {
            LOG.warn("The Raft log in {} is gone, so this node has left its cluster, and starts with no slots", folder);
            ledger.markAlone();
        }
        Bus bus = new Bus(member);
        this.heartbeats = new Heartbeats(member, bus, settings, replication, requireNonNull(server.routing()), table::view);
        this.tasks = new NodeTasks(server, errands, heartbeats);

        Proposer proposer = new Proposer(change -> ledger.propose(member, change));
        Worker worker = server.worker(Worker.Purpose.NEW_WRITES);
        this.duty = new Duty(replication, settings, heartbeats, proposer, worker::exclusively, server.tls()::forReplication);
        InSyncBarrier barrier = new InSyncBarrier(table, replication, duty, tasks);
        Exports exports = new Exports(settings, table, bus, barrier, tasks);
        this.imports = new Imports(table, barrier, tasks);
        EndpointAnnouncer announcer = new EndpointAnnouncer(server, settings, member, busPort, announcedBus);
        this.steward = new Steward(server, settings, replication, self, member, ledger, table, heartbeats, announcer, proposer, duty, exports, worker);

        this.changes = new TopologyChanges(member, ledger, table, steward, tasks);
        this.handover = new SlotHandover(table, bus, changes, exports, imports, barrier, tasks);
        this.failover = new ManualFailover(table, bus, duty, steward, barrier, tasks);
        this.meetings = new Meetings(ledger, table, bus, changes, heartbeats, tasks, member);
        Broadcasts broadcasts = new Broadcasts(server, table, bus, tasks);
        this.dispatcher = new MessageDispatcher(member, bus, heartbeats, meetings, broadcasts, imports, handover, failover, tasks);
        SlotRouter router = new SlotRouter(server, settings, table, heartbeats, exports, imports, broadcasts);
        subscriptions.add(replication.supervise(this));
        subscriptions.add(requireNonNull(server.routing()).install(router));
    }

    void start() {
        tasks.start();
        started = true;
        steward.start();
        Future<?> unused = beats.scheduleWithFixedDelay(this::beat, 0, BEAT_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Stops acting for the cluster, and drops the keys. */
    void retire() {
        halt();
        tasks.exclusively(call -> {
            table.show(new View(Topology.of(self, 0, SlotSet.NONE), self, false, false));
            requireNonNull(server.routing()).routingChanged();
            replication.detach();
            replication.promote();
            call.keyspace().clear();
            return null;
        });
    }

    private void halt() {
        started = false;
        tasks.stop();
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
        return table.view();
    }

    Path filePath() {
        return server.settings().directory().resolve(settings.file.get());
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
        return identity.isEmpty() || duty.mayCopyTo(identity);
    }

    @Override
    public void changed() {
        if (started) {
            steward.wake();
        }
    }

    Picture replies(Call call) {
        return new Picture(settings, member, table, heartbeats, Naming.of(SystemSession.of(call), server, settings), call.reply());
    }

    private byte[] receive(Peer sender, byte[] message) {
        return started
                ? dispatcher.receive(sender, message)
                : Bus.encode(new Message.Refused("TRYAGAIN The node is starting"));
    }

    private void beat() {
        try {
            heartbeats.beat();
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.error("The cluster node failed to send its heartbeats", e);
        }
    }

}
