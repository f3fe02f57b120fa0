package io.mortise.sentinel;

import static java.util.Objects.requireNonNull;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.coordination.Address;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Polls one Mortise server with {@code INSYNC STATUS}, and sends it the in-sync set when it lacks that. It has a
 * connection of its own, because a primary that is paused holds up the hellos of the {@link ServerProbe}.
 */
final class InSyncProbe {

    private static final Logger LOG = LoggerFactory.getLogger(InSyncProbe.class);
    private static final long FAST_PERIOD_MILLIS = 100;
    private static final long SLOW_PERIOD_MILLIS = 500;

    /** The last reply, or null while the server does not answer. */
    volatile @Nullable InSyncStatus status;

    /** Why the server refuses the command, or null. */
    volatile @Nullable String refusal;

    private final Address address;
    private final Supplier<PrimaryOptions> policy;
    private final ServerConnector connector;
    private final LoopSignals loop;
    private final Executor threads;
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile @Nullable Order order;
    private volatile boolean closed;

    /**
     * What the sentinel wants of the server.
     *
     * @param watcher names this sentinel's group and the primary
     * @param delivers whether the server is to be sent the set
     * @param pauses whether the server is to pause its clients for a failover
     */
    record Order(String watcher, InSyncSet set, boolean delivers, boolean pauses, boolean pollsOften) {

        Request delivery(ServerConnection connection) {
            return connection.request(
                    "INSYNC",
                    "SET",
                    watcher,
                    set.revision(),
                    set.primary(),
                    set.enforced() ? 1 : 0,
                    List.copyOf(set.replicas().keySet()));
        }
    }

    InSyncProbe(
            Address address,
            Supplier<PrimaryOptions> policy,
            ServerConnector connector,
            LoopSignals loop,
            Executor threads) {
        this.address = address;
        this.policy = policy;
        this.connector = connector;
        this.loop = loop;
        this.threads = threads;
    }

    /** Starts to poll, or acts at once on an order that has changed. */
    void obey(Order next) {
        Order last = order;
        order = next;
        if (last == null) {
            threads.execute(this::keepConnected);
        } else if (!last.equals(next)) {
            wakeUps.release();
        }
    }

    @Nullable
    Order order() {
        return order;
    }

    void close() {
        closed = true;
        wakeUps.release();
    }

    private void keepConnected() {
        while (!closed) {
            try (ServerConnection connection = connector.open(address, policy.get(), "insync")) {
                while (!closed && connection.policy().equals(policy.get())) {
                    Order current = requireNonNull(order);
                    poll(connection, current);
                    rest(current.pollsOften ? FAST_PERIOD_MILLIS : SLOW_PERIOD_MILLIS);
                }
            } catch (RuntimeException e) {
                LOG.debug("The insync connection to {} has ended: {}", address, e.toString());
                boolean answered = status != null;
                status = null;
                // A connection that worked is made again at once: each change of role closes them all.
                rest(answered ? 0 : SLOW_PERIOD_MILLIS / 2);
            }
        }
    }

    private void poll(ServerConnection connection, Order current) {
        InSyncStatus answer = ask(connection, current);
        if (answer != null && current.delivers && !answer.has(InSyncStatus.Flag.TAKEN)) {
            if (answer.revision() < current.set.revision()
                    && (current.set.isOn() || answer.has(InSyncStatus.Flag.ON))) {
                connection.client().call(current.delivery(connection));
                answer = ask(connection, current);
            } else if (current.pauses && !answer.has(InSyncStatus.Flag.PAUSED)) {
                connection.call("INSYNC", "PAUSE");
            }
        }
        InSyncStatus last = status;
        status = answer;
        if (!Objects.equals(last, answer)) {
            loop.wake();
        }
    }

    private @Nullable InSyncStatus ask(ServerConnection connection, Order current) {
        Reply reply = connection.call(
                "INSYNC", "STATUS", current.watcher, connection.policy().downAfter());
        boolean lasting = reply.isError()
                && (reply.text().startsWith("NOPERM") || reply.text().startsWith("ERR unknown"));
        refusal = lasting ? reply.text() : null;
        return reply.isError() ? null : InSyncStatus.parse(current.set.revision(), reply.text());
    }

    private void rest(long millis) {
        try {
            if (wakeUps.tryAcquire(millis, TimeUnit.MILLISECONDS)) {
                wakeUps.drainPermits();
            }
        } catch (InterruptedException e) {
            close();
        }
    }
}
