package io.mortise.sentinel;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.mortise.client.Reply;
import io.mortise.coordination.Address;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Polls one server, on two threads. One thread pings, requests {@code INFO} and publishes hellos. The other receives
 * the hellos of other sentinels. A probe only records results, which any thread may read, and draws no conclusions.
 */
final class ServerProbe {

    private static final Logger LOG = LoggerFactory.getLogger(ServerProbe.class);

    private static final long LONGEST_PING_PERIOD = 500;
    private static final long SLOW_INFO_PERIOD = 10_000;
    private static final long FAST_INFO_PERIOD = 500;
    private static final long HELLO_SILENCE = 6 * Hello.PERIOD_MILLIS;
    private static final long WARNING_PERIOD = 60_000;

    final long created = Clock.now();

    volatile ServerInfo info = ServerInfo.NONE;
    volatile boolean connected;
    volatile long lastReply = created;
    volatile long lastValidReply = created;
    volatile long lastPong = Clock.NEVER;

    /** When the oldest ping that has no valid answer was due, or {@link Clock#NEVER}. */
    volatile long unansweredSince = created;

    /** Whether {@code INFO} should be requested often, as during a failover. */
    volatile boolean pollsOften;

    private final String primaryName;
    private final Address address;
    private final Supplier<PrimaryOptions> policy;
    private final HelloChannel hellos;
    private final ServerConnector connector;
    private final SentinelOptions options;
    private final LoopSignals loop;
    private final Executor threads;
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile long infoWanted = created;
    private volatile boolean closed;
    private boolean started;
    private long lastWarned = Clock.NEVER;

    ServerProbe(
            String primaryName,
            Address address,
            Supplier<PrimaryOptions> policy,
            HelloChannel hellos,
            ServerConnector connector,
            SentinelOptions options,
            LoopSignals loop,
            Executor threads) {
        this.primaryName = primaryName;
        this.address = address;
        this.policy = policy;
        this.hellos = hellos;
        this.connector = connector;
        this.options = options;
        this.loop = loop;
        this.threads = threads;
    }

    /** Starts the threads, unless they run already. */
    void start() {
        if (!started) {
            started = true;
            threads.execute(() -> keepConnected("cmd", this::poll));
            threads.execute(() -> keepConnected("pubsub", this::listen));
        }
    }

    /** Requests {@code INFO} at once. */
    void refresh() {
        infoWanted = Clock.now();
        wakeUps.release();
    }

    void close() {
        closed = true;
        wakeUps.release();
    }

    private void keepConnected(String purpose, Consumer<ServerConnection> use) {
        boolean pinging = purpose.equals("cmd");
        while (!closed && !Thread.currentThread().isInterrupted()) {
            long attempt = Clock.now();
            if (pinging) {
                awaitAnswer();
            }
            try (ServerConnection connection = connector.open(address, policy.get(), purpose)) {
                use.accept(connection);
            } catch (RuntimeException e) {
                LOG.debug("The {} connection to {} has ended: {}", purpose, address, e.toString());
            }
            if (pinging) {
                connected = false;
                awaitAnswer();
            }
            // A connection that lasted is made again at once: each change of role closes them all.
            sleep(pingPeriod() - Clock.since(attempt));
        }
    }

    private void poll(ServerConnection connection) {
        long opened = Clock.now();
        long lastHello = Clock.NEVER;
        long lastInfo = Clock.NEVER;
        while (isCurrent(connection)) {
            boolean valid = ping(connection);
            // Replicas are often started along with their primary, and should be found soon.
            boolean slow = !pollsOften && Clock.since(opened) > SLOW_INFO_PERIOD;
            if (infoWanted >= lastInfo || Clock.since(lastInfo) >= (slow ? SLOW_INFO_PERIOD : FAST_INFO_PERIOD)) {
                lastInfo = Clock.now();
                askInfo(connection, lastInfo);
            }
            if (Clock.since(lastHello) >= Hello.PERIOD_MILLIS) {
                lastHello = Clock.now();
                String host = connection.socket().getLocalAddress().getHostAddress();
                connection.call("PUBLISH", Hello.CHANNEL, hellos.outgoing(host).text());
            }
            // Cleared only now, because a stalled server may leave any of the requests above unanswered.
            if (valid) {
                unansweredSince = Clock.NEVER;
            }
            awaitNextPing();
        }
    }

    private void awaitAnswer() {
        if (unansweredSince == Clock.NEVER) {
            unansweredSince = Clock.now();
        }
    }

    /** Returns whether the reply shows that the server is healthy. */
    private boolean ping(ServerConnection connection) {
        awaitAnswer();
        Reply reply = connection.call("PING");
        connected = true;
        lastReply = Clock.now();
        String text = reply.text();
        if (!reply.isError()) {
            lastPong = lastReply;
        }
        if (!reply.isError() || text.startsWith("LOADING") || text.startsWith("MASTERDOWN")) {
            lastValidReply = lastReply;
            unansweredSince = lastReply;
            return true;
        }
        warn(text);
        if (text.startsWith("BUSY")
                && Clock.since(unansweredSince) > policy.get().downAfter()) {
            connection.call("SCRIPT", "KILL");
            // A primary with an in-sync set may hold back every later reply on a connection that has run this.
            connection.close();
        }
        return false;
    }

    private void askInfo(ServerConnection connection, long asked) {
        Reply reply = connection.call("INFO");
        if (reply.isError()) {
            warn(reply.text());
        } else {
            info = ServerInfo.parse(asked, reply.text(), options);
            loop.wake();
        }
    }

    private void warn(String error) {
        if (Clock.since(lastWarned) > WARNING_PERIOD) {
            lastWarned = Clock.now();
            LOG.warn("{} of {} answers: {}", address, primaryName, error);
        }
    }

    private void listen(ServerConnection connection) {
        connection.client().send(connection.request("SUBSCRIBE", Hello.CHANNEL));
        while (isCurrent(connection)) {
            // This sentinel's own hellos come back, so silence means that the connection is dead.
            Optional<Reply> reply = connection.client().poll(Duration.ofMillis(HELLO_SILENCE));
            if (reply.isEmpty() || reply.get().isError()) {
                return;
            }
            List<Reply> parts = reply.get().elements();
            if (parts.size() == 3 && parts.get(0).text().equals("message")) {
                hellos.received(parts.get(2).text());
            }
        }
    }

    private boolean isCurrent(ServerConnection connection) {
        return !closed && connection.policy().equals(policy.get());
    }

    private long pingPeriod() {
        return Math.max(10, Math.min(policy.get().downAfter() / 4, LONGEST_PING_PERIOD));
    }

    private void awaitNextPing() {
        try {
            if (wakeUps.tryAcquire(pingPeriod(), MILLISECONDS)) {
                wakeUps.drainPermits();
            }
        } catch (InterruptedException e) {
            close();
        }
    }

    private void sleep(long millis) {
        try {
            MILLISECONDS.sleep(millis);
        } catch (InterruptedException e) {
            close();
        }
    }

    /**
     * Supplies the hellos that the probe publishes, and takes those that it receives. Called on the probe's threads.
     */
    interface HelloChannel {
        Hello outgoing(String localHost);

        void received(String message);
    }
}
