package io.mortise.sentinel;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.coordination.Address;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A monitored primary or replica, and what this sentinel concludes from the results of its {@link ServerProbe}. */
final class MonitoredServer {

    private static final Logger LOG = LoggerFactory.getLogger(MonitoredServer.class);

    /** A primary that calls itself a replica is given this long, beyond the usual time, before it counts as down. */
    private static final long WRONG_ROLE_MILLIS = 20_000;

    final Address address;
    final ServerProbe probe;
    final InSyncProbe inSync;

    /** The last {@code INFO} that has been taken into account. */
    ServerInfo info = ServerInfo.NONE;

    long roleChanged = Clock.now();
    long downSince = Clock.NEVER;

    /** Since when the server has been seen not to replicate the primary. */
    long misconfiguredSince = Clock.NEVER;

    private final ServerConnector connector;
    private final SentinelEvents events;
    private final LoopSignals loop;
    private final Executor threads;
    private final MonitoredPrimary monitored;
    private long rebooted = Clock.NEVER;

    /** Completes with the time at which the last role change ended. */
    private CompletableFuture<Long> roleChange = CompletableFuture.completedFuture(Clock.NEVER);

    MonitoredServer(
            MonitoredPrimary monitored,
            Address address,
            ServerProbe probe,
            ServerConnector connector,
            SentinelEvents events,
            LoopSignals loop,
            Executor threads) {
        this.monitored = monitored;
        this.address = address;
        this.probe = probe;
        this.inSync = new InSyncProbe(address, () -> monitored.policy, connector, loop, threads);
        this.connector = connector;
        this.events = events;
        this.loop = loop;
        this.threads = threads;
    }

    void close() {
        probe.close();
        inSync.close();
    }

    boolean isDown() {
        return downSince != Clock.NEVER;
    }

    boolean isReachable() {
        return !isDown() && probe.connected;
    }

    boolean isPrimary() {
        return address.equals(monitored.primary.address);
    }

    /** Whether this supposed replica is the primary itself, under another address. */
    boolean isAlias() {
        return !info.runId().isEmpty() && info.runId().equals(monitored.primary.info.runId());
    }

    /** The server's name in an in-sync set, or empty if that is not known now. */
    String identity() {
        InSyncStatus status = inSync.status;
        return status == null ? "" : status.identity();
    }

    boolean isStopping() {
        InSyncStatus status = inSync.status;
        return status != null && status.has(InSyncStatus.Flag.STOPPING);
    }

    boolean follows(MonitoredServer other) {
        return info.isReplica() && other.address.equals(info.follows());
    }

    /** Processes the probe's latest results. */
    void observe() {
        probe.start();
        ServerInfo before = info;
        info = probe.info;
        if (!before.runId().isEmpty() && !before.runId().equals(info.runId())) {
            rebooted = Clock.now();
            events.notice("+reboot", this);
        }
        if (before.asked() != Clock.NEVER && before.isPrimary() != info.isPrimary()) {
            roleChanged = Clock.now();
            String role = info.isPrimary() ? "master" : "slave";
            events.notice(
                    info.isPrimary() == isPrimary() ? "+role-change" : "-role-change",
                    this + " new reported role is " + role);
        }
        boolean down = seemsDown();
        if (down != isDown()) {
            downSince = down ? Clock.now() : Clock.NEVER;
            events.warn(down ? "+sdown" : "-sdown", this, monitored.policy);
        }
    }

    private boolean seemsDown() {
        PrimaryOptions policy = monitored.policy;
        long unanswered = probe.unansweredSince;
        // While this sentinel was itself paused, it could not receive an answer.
        long silentSince = isDown() ? unanswered : Math.max(unanswered, loop.awakeSince());
        if (unanswered != Clock.NEVER && Clock.since(silentSince) > policy.downAfter()) {
            return true;
        }
        boolean wrongRole = info.isReplica()
                && Clock.since(Math.max(roleChanged, monitored.switched)) > policy.downAfter() + WRONG_ROLE_MILLIS;
        boolean slowReboot = policy.rebootDownAfter() > 0
                && probe.lastPong < rebooted
                && Clock.since(rebooted) > policy.rebootDownAfter();
        return isPrimary() && (wrongRole || slowReboot);
    }

    /** Whether {@link #info} was requested after the time, and after the last role change had ended. */
    boolean hasInfoSince(long time) {
        return roleChange.isDone() && info.asked() > Math.max(time, roleChange.join());
    }

    /** Sends {@code SLAVEOF} in the background; null promotes the server. Its next {@code INFO} shows the outcome. */
    void replicaOf(@Nullable Address primary) {
        PrimaryOptions policy = monitored.policy;

        InSyncProbe.Order order = inSync.order();
        boolean withSet = order != null
                && order.set().isOn()
                && order.delivers()
                && info.knowsInSyncSets()
                && inSync.refusal == null;
        roleChange = CompletableFuture.supplyAsync(() -> send(policy, withSet ? order : null, primary), threads);
    }

    /**
     * The in-sync set goes first, so that the server can refuse an order that is out of date. The server's clients are
     * disconnected, so that they ask a sentinel for the primary again. A set's new primary is spared that, because it may
     * be serving its new clients already.
     */
    private long send(PrimaryOptions policy, InSyncProbe.@Nullable Order order, @Nullable Address primary) {
        try (ServerConnection connection = connector.open(address, policy, "cmd")) {
            List<Request> transaction = new ArrayList<>(List.of(connection.request("MULTI")));
            if (order != null) {
                transaction.add(order.delivery(connection));
            }
            transaction.add(connection.request(
                    "SLAVEOF", primary == null ? List.of("NO", "ONE") : List.of(primary.host(), primary.port())));
            transaction.add(connection.request("CONFIG", "REWRITE"));
            if (order == null || primary != null) {
                transaction.add(connection.request("CLIENT", "KILL", "TYPE", "normal"));
                transaction.add(connection.request("CLIENT", "KILL", "TYPE", "pubsub"));
            }
            transaction.add(connection.request("EXEC"));
            connection.client().pipeline(transaction).stream()
                    .filter(Reply::isError)
                    .findFirst()
                    .ifPresent(error -> LOG.warn("{} refuses to change its role: {}", address, error.text()));
        } catch (RuntimeException e) {
            LOG.info("Cannot tell {} to change its role: {}", address, e.getMessage());
        }
        long ended = Clock.now();
        // The INFO request must carry a later millisecond than the role change.
        CompletableFuture.delayedExecutor(2, TimeUnit.MILLISECONDS).execute(probe::refresh);
        return ended;
    }

    /** The address in the form {@code host:port}, with brackets around an IPv6 host. */
    String name() {
        return address.host().contains(":") ? "[" + address.host() + "]:" + address.port() : address.toString();
    }

    /** The server's description in events. */
    @Override
    public String toString() {
        return isPrimary()
                ? "master " + monitored
                : "slave " + name() + " " + SentinelEvents.format(address) + " @ " + monitored;
    }
}
