package io.mortise.sentinel;

import java.util.concurrent.Executor;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.coordination.Address;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A primary or replica, and what this sentinel makes of its probe's facts. */
final class Instance {

    private static final Logger LOG = LoggerFactory.getLogger(Instance.class);

    /** A primary that calls itself a replica is given this long, beyond the usual time, before it counts as down. */
    private static final long WRONG_ROLE_MILLIS = 20_000;

    final Address address;
    final Probe probe;

    /** The last {@code INFO} that has been taken into account. */
    Info info = Info.NONE;

    long roleChanged = Clock.now();
    long downSince = Clock.NEVER;

    /** Since when it has been seen not to follow the primary. */
    long strayingSince = Clock.NEVER;

    private final Connector connector;
    private final Events events;
    private final LoopSignals loop;
    private final Executor threads;
    private final Watch watch;
    private long rebooted = Clock.NEVER;

    /** Completes with the time at which the last order ended. */
    private CompletableFuture<Long> order = CompletableFuture.completedFuture(Clock.NEVER);

    Instance(Watch watch, Address address, Probe probe, Connector connector, Events events, LoopSignals loop, Executor threads) {
        this.watch = watch;
        this.address = address;
        this.probe = probe;
        this.connector = connector;
        this.events = events;
        this.loop = loop;
        this.threads = threads;
    }

    boolean isDown() {
        return downSince != Clock.NEVER;
    }

    boolean isReachable() {
        return !isDown() && probe.connected;
    }

    boolean isPrimary() {
        return address.equals(watch.primary.address);
    }

    /** Whether this supposed replica is the primary itself, under another address. */
    boolean isAlias() {
        return !info.runId().isEmpty() && info.runId().equals(watch.primary.info.runId());
    }

    boolean follows(Instance other) {
        return info.isReplica() && other.address.equals(info.follows());
    }

    /** Takes in what the probe has found. */
    void observe() {
        probe.start();
        Info before = info;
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
            events.warn(down ? "+sdown" : "-sdown", this, watch.policy);
        }
    }

    private boolean seemsDown() {
        Policy policy = watch.policy;
        long unanswered = probe.unansweredSince;
        // While this sentinel was itself held up, it could hear no answer.
        long silentSince = isDown() ? unanswered : Math.max(unanswered, loop.awakeSince());
        if (unanswered != Clock.NEVER && Clock.since(silentSince) > policy.downAfter()) {
            return true;
        }
        boolean wrongRole = info.isReplica()
                && Clock.since(Math.max(roleChanged, watch.switched)) > policy.downAfter() + WRONG_ROLE_MILLIS;
        boolean slowReboot = policy.rebootDownAfter() > 0
                && probe.lastPong < rebooted
                && Clock.since(rebooted) > policy.rebootDownAfter();
        return isPrimary() && (wrongRole || slowReboot);
    }

    /** Whether {@link #info} was asked for after the time, and after the last order had ended. */
    boolean hasInfoSince(long time) {
        return order.isDone() && info.asked() > Math.max(time, order.join());
    }

    /** Tells the server to replicate another, or with null to be a primary. Its next {@code INFO} shows the outcome. */
    void order(@Nullable Address primary) {
        Policy policy = watch.policy;
        List<Object> target = primary == null ? List.of("NO", "ONE") : List.of(primary.host(), primary.port());
        order = CompletableFuture.supplyAsync(() -> send(policy, target), threads);
    }

    /** Its clients are disconnected too, so that they ask a sentinel for the primary again. */
    private long send(Policy policy, List<Object> target) {
        try (Connection connection = connector.open( address, policy, "cmd")) {
            List<Request> transaction = List.of(
                    connection.request("MULTI"),
                    connection.request("SLAVEOF", target),
                    connection.request("CONFIG", "REWRITE"),
                    connection.request("CLIENT", "KILL", "TYPE", "normal"),
                    connection.request("CLIENT", "KILL", "TYPE", "pubsub"),
                    connection.request("EXEC"));
            connection.client().pipeline(transaction).stream()
                    .filter(Reply::isError)
                    .findFirst()
                    .ifPresent(error -> LOG.warn("{} refuses to change its role: {}", address, error.text()));
        } catch (RuntimeException e) {
            LOG.info("Cannot tell {} to change its role: {}", address, e.getMessage());
        }
        long ended = Clock.now();
        // The answer must be to a question of a later millisecond.
        CompletableFuture.delayedExecutor(2, TimeUnit.MILLISECONDS).execute(probe::refresh);
        return ended;
    }

    /** As a host and port are written in a replica's name. */
    String name() {
        return address.host().contains(":") ? "[" + address.host() + "]:" + address.port() : address.toString();
    }

    /** As events name it. */
    @Override
    public String toString() {
        return isPrimary() ? "master " + watch : "slave " + name() + " " + Events.spell(address) + " @ " + watch;
    }
}
