package io.mortise.cluster;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Subscription;
import io.mortise.api.command.Call;
import io.mortise.api.host.StartupException;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.NodeEndpoint;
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
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates, connects, starts and stops the parts of a cluster node. {@code CLUSTER RESET} makes a new node.
 *
 * <p>The parts form layers, and none uses a layer above its own:
 *
 * <ol>
 *   <li>The commands, {@link SlotRouter} and {@link MessageDispatcher} take requests from clients and other nodes.
 *   <li>{@link MeetHandshake}, {@link SlotHandover}, {@link ManualFailover}, {@link ShutdownHandover} and
 *       {@link TopologyChanges} run the
 *       operations that wait for other nodes.
 *   <li>{@link TopologyReconciler} acts on each change of the topology.
 *   <li>{@link RoleReconciler}, {@link SlotExports} and {@link SlotImports} keep acknowledged writes safe.
 *   <li>{@link TopologyStore}, {@link SlotTable}, {@link Heartbeats} and {@link ClusterBus} hold the state and send
 *       messages.
 * </ol>
 */
final class ClusterNode implements Supervisor {

    private static final Logger LOG = LoggerFactory.getLogger(ClusterNode.class);

    private static final long BEAT_MILLIS = 50;

    final SystemServer server;

    /** Runs the commands and requests that block, each on a thread of its own. */
    final ExecutorService executor;

    final TopologyStore store;
    final SlotTable table;
    final Member member;

    final Heartbeats heartbeats;
    final SlotImports imports;
    final MeetHandshake handshake;
    final TopologyChanges changes;
    final SlotHandover handover;
    final ManualFailover failover;
    final ShutdownHandover shutdown;

    private final ClusterSettings settings;
    private final Replication replication;
    private final Node self;
    private final NodeTasks tasks;
    private final RoleReconciler roles;
    private final MessageDispatcher dispatcher;
    private final TopologyReconciler reconciler;
    private final ScheduledExecutorService beats =
            Executors.newSingleThreadScheduledExecutor(ClusterThreads.named("heartbeat"));
    private final List<Subscription> subscriptions = new ArrayList<>();

    /** Whether all the parts exist. The bus and Raft may call before that. */
    private volatile boolean started;

    /** Opens the bus. The node serves nothing until it is {@linkplain #start started}. */
    ClusterNode(SystemServer server, ClusterSettings settings, Replication replication, ExecutorService executor)
            throws IOException, StartupException {
        this.server = server;
        this.settings = settings;
        this.replication = replication;
        this.executor = executor;
        int busPort = settings.busPort(server);
        NodeFile file = NodeFile.open(filePath());
        NodeEndpoint endpoint = settings.endpoint(server, busPort, "");
        this.self = new Node(file.id(), new SecureRandom().nextLong(), file.shard(), endpoint, false);
        this.store = new TopologyStore(filePath(), file, self, this::changed);
        this.table = new SlotTable(settings, new ClusterView(store.topology(), self, false, false));
        Address announcedBus = new Address(endpoint.host(), endpoint.busPort());
        Path folder = filePath().resolveSibling(filePath().getFileName() + ".raft");
        this.member = Member.open(
                new Member.Options(
                        file.id(),
                        folder,
                        busPort,
                        announcedBus,
                        Network.of(server),
                        new ClusterPlacement(server, store)),
                store,
                this::receive);
        if (file.joined() && member.group() == null) {
            LOG.warn("The Raft log in {} is gone, so this node has left its cluster, and starts with no slots", folder);
            store.markAlone();
        }
        ClusterBus bus = new ClusterBus(member);
        this.heartbeats =
                new Heartbeats(member, bus, settings, replication, requireNonNull(server.routing()), table::view);
        this.tasks = new NodeTasks(server, executor, heartbeats);

        Proposer proposer = new Proposer(change -> store.propose(member, change));
        Worker worker = server.worker(Worker.Purpose.NEW_WRITES);
        this.roles = new RoleReconciler(
                replication, settings, heartbeats, proposer, worker::exclusively, server.tls()::forReplication);
        InSyncBarrier barrier = new InSyncBarrier(table, replication, roles, tasks);
        SlotExports exports = new SlotExports(settings, table, bus, barrier, tasks);
        this.imports = new SlotImports(table, barrier, tasks);
        EndpointAnnouncer announcer = new EndpointAnnouncer(server, settings, member, busPort, announcedBus);
        this.reconciler = new TopologyReconciler(
                server,
                settings,
                replication,
                self,
                member,
                store,
                table,
                heartbeats,
                announcer,
                proposer,
                roles,
                exports,
                worker);

        this.changes = new TopologyChanges(member, store, table, reconciler, tasks);
        this.handover = new SlotHandover(table, bus, changes, exports, imports, barrier, tasks);
        this.failover = new ManualFailover(table, bus, roles, reconciler, barrier, tasks);
        this.shutdown =
                new ShutdownHandover(settings, replication, member, table, bus, reconciler, changes, barrier, tasks);
        this.handshake = new MeetHandshake(store, table, bus, changes, heartbeats, tasks, member);
        PubSubForwarder forwarder = new PubSubForwarder(server, table, bus, tasks);
        this.dispatcher = new MessageDispatcher(
                member, bus, heartbeats, handshake, forwarder, imports, handover, failover, shutdown, tasks);
        ShardClient shards = new ShardClient(settings, table, new NodeConnector(server));
        SlotRouter router = new SlotRouter(server, settings, table, heartbeats, exports, imports, forwarder, shards);
        subscriptions.add(shards::stop);
        subscriptions.add(replication.supervise(this));
        subscriptions.add(requireNonNull(server.routing()).install(router));
    }

    void start() {
        tasks.start();
        started = true;
        reconciler.start();
        Future<?> unused = beats.scheduleWithFixedDelay(this::beat, 0, BEAT_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Stops acting for the cluster, and drops the keys. */
    void retire() {
        halt();
        tasks.exclusively(call -> {
            table.publish(new ClusterView(Topology.of(self, 0, SlotSet.NONE), self, false, false));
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
        reconciler.stop();
    }

    void stop() {
        halt();
        member.close();
        subscriptions.forEach(Subscription::close);
    }

    String id() {
        return self.id();
    }

    ClusterView view() {
        return table.view();
    }

    /** A node is ready once another could be stopped without harm, so that a rolling restart can go by the probe. */
    @Nullable
    String notReadyReason() {
        if (!table.isUp() || !heartbeats.holdsLease()) {
            return "CLUSTERDOWN The cluster is down";
        }
        if (!view().isInSync()) {
            return "the replica is not in the in-sync set";
        }
        return member.hasSettled() ? null : "the cluster's voters have not settled since this node started or joined";
    }

    Path filePath() {
        return server.settings().directory().resolve(settings.file.get());
    }

    @Override
    public String identity() {
        return self.identity();
    }

    /** Keeps a replica from syncing with another node that has taken over the address of its primary. */
    @Override
    public @Nullable String syncRefusal(String identity) {
        ClusterView view = view();
        boolean served = identity.isEmpty() ? view.confirmed() : view.hasReplica(identity);
        return served ? null : "NOMASTERLINK This cluster node does not serve that replica now";
    }

    @Override
    public boolean allowsFullSync(String identity) {
        return identity.isEmpty() || roles.allowsFullSync(identity);
    }

    @Override
    public void changed() {
        if (started) {
            reconciler.wake();
        }
    }

    ClusterReplies replies(Call call) {
        return new ClusterReplies(
                settings,
                member,
                table,
                heartbeats,
                EndpointFormat.of(SystemSession.of(call), server, settings),
                call.reply());
    }

    private byte[] receive(Peer sender, byte[] message) {
        return started
                ? dispatcher.receive(sender, message)
                : ClusterBus.encode(new ClusterMessage.Refused("TRYAGAIN The node is starting"));
    }

    private void beat() {
        try {
            heartbeats.beat();
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.error("The cluster node failed to send its heartbeats", e);
        }
    }
}
