package io.mortise.cluster;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Subscription;
import io.mortise.cluster.topology.ClusterException;
import io.mortise.cluster.topology.MembershipChange;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.NodeEndpoint;
import io.mortise.cluster.topology.Topology;
import io.mortise.coordination.Member;
import io.mortise.replication.service.Replication;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread that turns the committed topology into this node's view, and acts on that view. It runs after every
 * change and ten times a second. Each run compares the actual state with the wanted state and proposes the difference,
 * so a lost proposal needs no retry logic. The thread never waits for another node.
 */
final class TopologyReconciler {

    private static final Logger LOG = LoggerFactory.getLogger(TopologyReconciler.class);
    private static final long PERIOD_MILLIS = 100;

    private final SystemServer server;
    private final ClusterSettings settings;
    private final Replication replication;
    private final Node self;
    private final Member member;
    private final TopologyStore store;
    private final SlotTable table;
    private final Heartbeats heartbeats;
    private final EndpointAnnouncer announcer;
    private final Proposer proposer;
    private final RoleReconciler roles;
    private final SlotExports exports;
    private final Worker worker;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(ClusterThreads.named("topology"));
    private final AtomicBoolean due = new AtomicBoolean();

    private long leasedSince;
    private Subscription pause = () -> {};

    /**
     * @param self this process, as it would join a cluster
     * @param worker the worker that the role reconciler uses too; {@link #stop} closes it
     */
    TopologyReconciler(
            SystemServer server,
            ClusterSettings settings,
            Replication replication,
            Node self,
            Member member,
            TopologyStore store,
            SlotTable table,
            Heartbeats heartbeats,
            EndpointAnnouncer announcer,
            Proposer proposer,
            RoleReconciler roles,
            SlotExports exports,
            Worker worker) {
        this.server = server;
        this.settings = settings;
        this.replication = replication;
        this.self = self;
        this.member = member;
        this.store = store;
        this.table = table;
        this.heartbeats = heartbeats;
        this.announcer = announcer;
        this.proposer = proposer;
        this.roles = roles;
        this.exports = exports;
        this.worker = worker;
    }

    void start() {
        Future<?> unused = thread.scheduleWithFixedDelay(this::reconcile, 0, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Schedules a run soon. */
    void wake() {
        if (!due.getAndSet(true)) {
            CompletableFuture<?> unused = onThread(this::reconcile);
        }
    }

    /** Completes when the view shows every change that this node has applied so far. */
    CompletableFuture<Void> catchUp() {
        return onThread(this::reconcile);
    }

    /** Pauses writes until the node is no longer the primary, or the time is over. */
    CompletableFuture<Void> pauseWrites(Duration limit) {
        return onThread(() -> worker.exclusively(() -> {
            table.view().requireServingPrimary();
            Subscription started = replication.pauseWrites();
            endPause();
            pause = started;
            Future<?> unused = thread.schedule(
                    () -> {
                        if (pause.equals(started)) {
                            endPause();
                        }
                    },
                    limit.toMillis(),
                    TimeUnit.MILLISECONDS);
        }));
    }

    void stop() {
        if (thread.isShutdown()) {
            return;
        }
        thread.shutdownNow();
        ClusterThreads.awaitEnd(thread);
        endPause();
        worker.close();
    }

    private CompletableFuture<Void> onThread(Runnable task) {
        try {
            return CompletableFuture.runAsync(task, thread);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(new ClusterException("ERR The node is stopping"));
        }
    }

    private void reconcile() {
        due.set(false);
        if (server.isStopping()) {
            return;
        }
        try {
            ClusterView view = publish(nextView());
            exports.resolveInBackground();
            if (view.confirmed()) {
                announce(view);
                detectFailures(view);
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            LOG.error("The cluster node failed to act on its topology, and will try again", e);
        }
    }

    private ClusterView nextView() throws IOException {
        boolean shared = store.isShared();
        Topology agreed = store.topology();
        NodeFile file = store.file();
        ClusterView last = table.view();
        if (store.hasUnreadableEntry()) {
            return new ClusterView(last.topology(), last.me(), false, false);
        }
        Node me = agreed.nodes().get(self.id());
        if (me != null && me.incarnation() == self.incarnation() && (shared || member.group() == null)) {
            if (shared && !file.joined()) {
                store.markJoined();
            }
            if (!last.confirmed() || (shared && !file.joined())) {
                heartbeats.grantLease();
            }
            return new ClusterView(agreed, me, replication.isLoaded(), heartbeats.holdsLease());
        }
        if (file.joined()) {
            proposer.accept(new MembershipChange.Restart(self.id(), self.incarnation()));
        } else if (shared) {
            Node joiner = new Node(self.id(), self.incarnation(), file.shard(), announcer.endpoint(), false);
            proposer.accept(new MembershipChange.Join(joiner, file.epoch(), file.slots()));
        }
        if (!file.joined() && last.confirmed()) {
            return last; // The node keeps serving alone until it has joined.
        }
        return me != null
                ? new ClusterView(agreed, me, false, false)
                : new ClusterView(last.topology(), last.me(), false, false);
    }

    /** Publishes the view. A change to what this node may serve is made under the gate, together with its role. */
    private ClusterView publish(ClusterView actual) {
        ClusterView last = table.view();
        ClusterView view = roles.hasUnreplicatedWrites()
                ? new ClusterView(actual.topology(), actual.me(), actual.confirmed(), false)
                : actual;
        if (table.isChangedBy(view)) {
            worker.exclusively(() -> {
                exports.viewChanged(last, view);
                table.publish(view);
                requireNonNull(server.routing()).routingChanged();
                roles.review(actual);
            });
        } else {
            table.publish(view);
            roles.review(actual);
        }
        if (!view.leads()) {
            endPause();
        }
        ViewLogger.log(last, view);
        return view;
    }

    private void endPause() {
        pause.close();
        pause = () -> {};
    }

    private void announce(ClusterView view) {
        NodeEndpoint endpoint = announcer.endpoint();
        announcer.announceBus();
        if (!endpoint.equals(view.me().endpoint())) {
            proposer.accept(new MembershipChange.Announce(self.id(), endpoint));
        }
    }

    /**
     * On the Raft leader: marks nodes as failed or recovered. It marks none as failed until it has held its own lease
     * for the node timeout.
     */
    private void detectFailures(ClusterView view) {
        long now = heartbeats.now();
        if (!view.leased() || leasedSince == 0) {
            leasedSince = now;
        }
        if (!member.isLeader()) {
            return;
        }
        for (Node other : view.topology().nodes().values()) {
            boolean failed = other.failed()
                    ? !heartbeats.isResponsive(other)
                    : heartbeats.isSilent(other) && now - leasedSince > settings.nodeTimeout.get();
            if (failed != other.failed()) {
                proposer.accept(new MembershipChange.Verdict(other.id(), other.incarnation(), failed));
            }
        }
    }
}
