package io.mortise.sentinel;

import java.util.concurrent.Executor;
import java.util.function.Supplier;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.mortise.client.Reply;
import io.mortise.coordination.Address;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps in touch with one server, on two threads: one pings, asks for {@code INFO} and says hello, and the other listens
 * for the hellos of others. It only gathers facts, which any thread may read, and draws no conclusions.
 */
final class Probe {

    private static final Logger LOG = LoggerFactory.getLogger(Probe.class);

    private static final long LONGEST_PING_PERIOD = 500;
    private static final long CALM_INFO_PERIOD = 10_000;
    private static final long ALERT_INFO_PERIOD = 500;
    private static final long HELLO_SILENCE = 6 * Hello.PERIOD_MILLIS;
    private static final long COMPLAINT_PERIOD = 60_000;

    final long created = Clock.now();

    volatile Info info = Info.NONE;
    volatile boolean connected;
    volatile long lastReply = created;
    volatile long lastValidReply = created;
    volatile long lastPong = Clock.NEVER;

    /** When the oldest ping that has no valid answer was due, or {@link Clock#NEVER}. */
    volatile long unansweredSince = created;

    /** Whether something is going on, so that {@code INFO} is wanted often. */
    volatile boolean alert;

    private final String primaryName;
    private final Address address;
    private final Supplier<Policy> policy;
    private final HelloChannel hellos;
    private final Connector connector;
    private final Options options;
    private final LoopSignals loop;
    private final Executor threads;
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile long infoWanted = created;
    private volatile boolean closed;
    private boolean started;
    private long lastComplained = Clock.NEVER;

    Probe(String primaryName, Address address, Supplier<Policy> policy, HelloChannel hellos, Connector connector, Options options, LoopSignals loop, Executor threads) {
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
            threads.execute(() -> keepConnected("cmd", this::converse));
            threads.execute(() -> keepConnected("pubsub", this::listen));
        }
    }

    /** Has {@code INFO} asked at once. */
    void refresh() {
        infoWanted = Clock.now();
        wakeUps.release();
    }

    void close() {
        closed = true;
        wakeUps.release();
    }

    private void keepConnected(String purpose, Consumer<Connection> use) {
        boolean pinging = purpose.equals("cmd");
        while (!closed && !Thread.currentThread().isInterrupted()) {
            long attempt = Clock.now();
            if (pinging) {
                awaitAnswer();
            }
            try (Connection connection = connector.open( address, policy.get(), purpose)) {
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

    private void converse(Connection connection) {
        long opened = Clock.now();
        long lastHello = Clock.NEVER;
        long lastInfo = Clock.NEVER;
        while (isCurrent(connection)) {
            boolean valid = ping(connection);
            // Replicas are often started along with their primary, and should be found soon.
            boolean calm = !alert && Clock.since(opened) > CALM_INFO_PERIOD;
            if (infoWanted >= lastInfo || Clock.since(lastInfo) >= (calm ? CALM_INFO_PERIOD : ALERT_INFO_PERIOD)) {
                lastInfo = Clock.now();
                askInfo(connection, lastInfo);
            }
            if (Clock.since(lastHello) >= Hello.PERIOD_MILLIS) {
                lastHello = Clock.now();
                String host = connection.socket().getLocalAddress().getHostAddress();
                connection.call(
                        "PUBLISH", Hello.CHANNEL, hellos.outgoing(host).text());
            }
            // Not before, since any of those may be the request that a stopped server leaves unanswered.
            if (valid) {
                unansweredSince = Clock.NEVER;
            }
            rest();
        }
    }

    private void awaitAnswer() {
        if (unansweredSince == Clock.NEVER) {
            unansweredSince = Clock.now();
        }
    }

    /** Returns whether the answer shows the server to be in order. */
    private boolean ping(Connection connection) {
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
        complain(text);
        if (text.startsWith("BUSY") && Clock.since(unansweredSince) > policy.get().downAfter()) {
            connection.call("SCRIPT", "KILL");
        }
        return false;
    }

    private void askInfo(Connection connection, long asked) {
        Reply reply = connection.call("INFO");
        if (reply.isError()) {
            complain(reply.text());
        } else {
            info = Info.parse(asked, reply.text(), options);
            loop.wake();
        }
    }

    private void complain(String error) {
        if (Clock.since(lastComplained) > COMPLAINT_PERIOD) {
            lastComplained = Clock.now();
            LOG.warn("{} of {} answers: {}", address, primaryName, error);
        }
    }

    private void listen(Connection connection) {
        connection.client().send(connection.request("SUBSCRIBE", Hello.CHANNEL));
        while (isCurrent(connection)) {
            // This sentinel's own hellos come back, so silence means that the connection is dead.
            Optional<Reply> reply = connection.client().poll(Duration.ofMillis(HELLO_SILENCE));
            if (reply.isEmpty() || reply.get().isError()) {
                return;
            }
            List<Reply> parts = reply.get().elements();
            if (parts.size() == 3 && parts.get(0).text().equals("message")) {
                hellos.received( parts.get(2).text());
            }
        }
    }

    private boolean isCurrent(Connection connection) {
        return !closed && connection.policy().equals(policy.get());
    }

    private long pingPeriod() {
        return Math.max(10, Math.min(policy.get().downAfter() / 4, LONGEST_PING_PERIOD));
    }

    private void rest() {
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

    /** Supplies the hellos that the probe publishes, and takes those that it receives. Called on the probe's threads. */
    interface HelloChannel {
        Hello outgoing(String localHost);

        void received(String message);
    }
}
