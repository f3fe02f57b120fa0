package io.mortise.cluster;

import io.mortise.replication.service.Replication;
import io.mortise.spi.SystemServer;
import static java.util.Objects.requireNonNull;

import io.mortise.api.Subscription;
import io.mortise.cluster.topology.Endpoint;
import io.mortise.cluster.topology.Membership;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.Refusal;
import io.mortise.cluster.topology.Topology;
import io.mortise.coordination.Member;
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
 * The one thread that turns the agreed topology into a view, and acts on it. It runs at every change and ten times a
 * second, compares what is with what should be, and proposes the difference, so a lost proposal needs no retry logic.
 * It never waits for another node.
 */
final class Steward {

    private static final Logger LOG = LoggerFactory.getLogger(Steward.class);
    private static final long TURN_MILLIS = 100;

    private final SystemServer server;
    private final ClusterSettings settings;
    private final Replication replication;
    private final Node self;
    private final Member member;
    private final Ledger ledger;
    private final SlotTable table;
    private final Heartbeats heartbeats;
    private final EndpointAnnouncer announcer;
    private final Proposer proposer;
    private final Duty duty;
    private final Exports exports;
    private final Worker worker;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(ClusterThreads.named("topology"));
    private final AtomicBoolean due = new AtomicBoolean();

    private long leasedSince;
    private Subscription pause = () -> {};

    /**
     * @param self this process, as it would join a cluster
     * @param worker the worker that the role reconciler uses too; {@link #stop} closes it
     */
    Steward(SystemServer server, ClusterSettings settings, Replication replication, Node self, Member member, Ledger ledger, SlotTable table, Heartbeats heartbeats, EndpointAnnouncer announcer, Proposer proposer, Duty duty, Exports exports, Worker worker) {
        this.server = server;
        this.settings = settings;
        this.replication = replication;
        this.self = self;
        this.member = member;
        this.ledger = ledger;
        this.table = table;
        this.heartbeats = heartbeats;
        this.announcer = announcer;
        this.proposer = proposer;
        this.duty = duty;
        this.exports = exports;
        this.worker = worker;
    }

    void start() {
        Future<?> unused = thread.scheduleWithFixedDelay(this::takeTurn, 0, TURN_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Asks for a turn soon. */
    void wake() {
        if (!due.getAndSet(true)) {
            CompletableFuture<?> unused = onThread(this::takeTurn);
        }
    }

    /** Completes when the view shows all that the ledger has by now. */
    CompletableFuture<Void> catchUp() {
        return onThread(this::takeTurn);
    }

    /** Parks writes, until the node stops leading or the time is over. */
    CompletableFuture<Void> pauseWrites(Duration limit) {
        return onThread(() -> worker.exclusively(() -> {
            table.view().requireLead();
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
            return CompletableFuture.failedFuture(new Refusal("ERR The node is stopping"));
        }
    }

    private void takeTurn() {
        due.set(false);
        if (server.isStopping()) {
            return;
        }
        try {
            View view = show(nextView());
            exports.settleSoon();
            if (view.confirmed()) {
                announce(view);
                judge(view);
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            LOG.error("The cluster node failed to act on its topology, and will try again", e);
        }
    }

    private View nextView() throws IOException {
        boolean shared = ledger.isShared();
        Topology agreed = ledger.topology();
        NodeFile file = ledger.file();
        View last = table.view();
        if (ledger.isAstray()) {
            return new View(last.topology(), last.me(), false, false);
        }
        Node me = agreed.nodes().get(self.id());
        if (me != null && me.incarnation() == self.incarnation() && (shared || member.group() == null)) {
            if (shared && !file.joined()) {
                ledger.markJoined();
            }
            if (!last.confirmed() || (shared && !file.joined())) {
                heartbeats.grantLease();
            }
            return new View(agreed, me, replication.isLoaded(), heartbeats.holdsLease());
        }
        if (file.joined()) {
            proposer.accept(new Membership.Restart(self.id(), self.incarnation()));
        } else if (shared) {
            Node joiner = new Node(self.id(), self.incarnation(), file.shard(), announcer.endpoint(), false);
            proposer.accept(new Membership.Join(joiner, file.epoch(), file.slots()));
        }
        if (!file.joined() && last.confirmed()) {
            return last; // It goes on as a lone node until it has joined.
        }
        return me != null ? new View(agreed, me, false, false) : new View(last.topology(), last.me(), false, false);
    }

    /** What this node may do changes only while no command runs, and together with its role in replication. */
    private View show(View actual) {
        View last = table.view();
        View view = duty.hasLooseEnds() ? new View(actual.topology(), actual.me(), actual.confirmed(), false) : actual;
        if (table.isChangedBy(view)) {
            worker.exclusively(() -> {
                exports.follow(last, view);
                table.show(view);
                requireNonNull(server.routing()).routingChanged();
                duty.review(actual);
            });
        } else {
            table.show(view);
            duty.review(actual);
        }
        if (!view.leads()) {
            endPause();
        }
        News.log(last, view);
        return view;
    }

    private void endPause() {
        pause.close();
        pause = () -> {};
    }

    private void announce(View view) {
        Endpoint endpoint = announcer.endpoint();
        announcer.announceBus();
        if (!endpoint.equals(view.me().endpoint())) {
            proposer.accept(new Membership.Announce(self.id(), endpoint));
        }
    }

    /** The Raft leader says who has failed, once it has itself been in touch for long enough to tell. */
    private void judge(View view) {
        long now = heartbeats.now();
        if (!view.leased() || leasedSince == 0) {
            leasedSince = now;
        }
        if (!member.isLeader()) {
            return;
        }
        for (Node other : view.topology().nodes().values()) {
            boolean failed = other.failed()
                    ? !heartbeats.isLively(other)
                    : heartbeats.isSilent(other) && now - leasedSince > settings.nodeTimeout.get();
            if (failed != other.failed()) {
                proposer.accept(new Membership.Verdict(other.id(), other.incarnation(), failed));
            }
        }
    }
}
