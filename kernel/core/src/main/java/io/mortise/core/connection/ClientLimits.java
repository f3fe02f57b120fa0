package io.mortise.core.connection;

import io.mortise.core.keyspace.ServerClock;
import io.mortise.core.session.ClientSession;
import io.mortise.core.setting.ClientSettings;
import io.mortise.core.setting.OutputLimits;
import io.mortise.core.statistics.ThreadCounters;
import io.mortise.spi.session.ClientRole;
import io.mortise.spi.statistics.Counter;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds one client to the limits on what it has waiting, and on how long it idles. It is used on the I/O thread. */
final class ClientLimits {

    private static final Logger LOG = LoggerFactory.getLogger(ClientLimits.class);

    /** So little unsent output is not worth a look at the limits. */
    private static final int SMALL_OUTPUT = 1 << 10;

    /** The most that may wait to run for a client that has not authenticated. */
    private static final int UNAUTHENTICATED_BACKLOG = 1 << 20;

    private static final long NOT_OVER = Long.MAX_VALUE;

    private final ClientSession session;
    private final ClientSettings settings;
    private final ClientMemory allClients;
    private final ServerClock clock;
    private final ThreadCounters counters;
    private final long clientLimit;
    private long overSoftLimitSince = NOT_OVER;

    /** The limit is the most that one client may have waiting in either direction, whatever the settings say. */
    ClientLimits(
            ClientSession session,
            ClientSettings settings,
            ClientMemory allClients,
            ServerClock clock,
            ThreadCounters counters,
            long clientLimit) {
        this.session = session;
        this.settings = settings;
        this.allClients = allClients;
        this.clock = clock;
        this.counters = counters;
        this.clientLimit = clientLimit;
    }

    void countInput(int bytes) {
        counters.add(Counter.TOTAL_NET_INPUT_BYTES, bytes);
        counters.increment(Counter.TOTAL_READS_PROCESSED);
    }

    void countOutput(int bytes) {
        counters.add(Counter.TOTAL_NET_OUTPUT_BYTES, bytes);
        counters.add(Counter.TOTAL_WRITES_PROCESSED, Math.min(bytes, 1));
    }

    /**
     * Takes the bytes of the request that is being read, and of those that wait to run. The backlog counts against the
     * limits only if it is the client's own doing; otherwise back-pressure keeps it small.
     */
    void checkInput(long incomplete, long backlog, boolean clientCausesBacklog) {
        long bytes = incomplete + backlog + session.transaction().queuedBytes();
        long growth = bytes - session.inputBytes();
        if (growth == 0) {
            return;
        }
        session.setInputBytes(bytes);
        long excused = clientCausesBacklog ? 0 : backlog;
        if (bytes - excused > settings.queryLimit.get()
                || backlog - excused > (session.isRestricted() ? UNAUTHENTICATED_BACKLOG : clientLimit)) {
            disconnect(Counter.CLIENT_QUERY_BUFFER_LIMIT_DISCONNECTIONS, bytes + " bytes of its requests wait to run");
        } else if (growth > 0) {
            allClients.grew(growth, counters);
        }
    }

    /** Follows the sending or holding of that many bytes. */
    void checkOutput(long added) {
        long unsent = session.heldBytes() + session.pendingOutput();
        if (session.mailbox().overflow() > 0) {
            disconnectForOutput(session.mailbox().overflow());
        } else if (unsent <= SMALL_OUTPUT) {
            overSoftLimitSince = NOT_OVER;
        } else if (isWithinClassLimits(unsent) && added > 0) {
            allClients.grew(added, counters);
        }
    }

    /** Takes the bytes that a feed keeps for this client. */
    void checkFeed(long waiting) {
        isWithin(waiting, clientLimit / 2);
    }

    /** Closes a client that has no request under way, if it has been silent for too long and waits for nothing. */
    void checkIdleTime() {
        long timeout = TimeUnit.SECONDS.toMillis(settings.timeout.get());
        if (timeout > 0
                && clock.coarseNow() - session.lastActiveAt() > timeout
                && !session.isSubscriber()
                && session.role() == ClientRole.NORMAL) {
            LOG.debug("Closing idle client {}", session.remoteAddress());
            session.abort();
        }
    }

    /** The session has ended. Its unread replies still count. */
    void ended() {
        session.setInputBytes(0);
        allClients.ended(session);
    }

    private boolean isWithinClassLimits(long unsent) {
        OutputLimits limits = settings.outputLimits.get();
        OutputLimits.Limit limit = session.isSubscriber()
                ? limits.pubsub()
                : session.role() == ClientRole.REPLICA ? limits.replica() : limits.normal();
        long now = clock.coarseNow();
        overSoftLimitSince = limit.soft() > 0 && unsent > limit.soft() ? Math.min(overSoftLimitSince, now) : NOT_OVER;
        if (now - overSoftLimitSince > TimeUnit.SECONDS.toMillis(limit.softSeconds())) {
            return isWithin(unsent, limit.soft());
        }
        return limit.hard() == 0 || isWithin(unsent, limit.hard());
    }

    /** Whether the client may have that much unsent. If not, it has been closed. */
    private boolean isWithin(long unsent, long most) {
        if (unsent > most) {
            disconnectForOutput(unsent);
        }
        return unsent <= most;
    }

    private void disconnectForOutput(long unsent) {
        disconnect(Counter.CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS, unsent + " bytes wait for it to read them");
    }

    private void disconnect(Counter counter, String reason) {
        if (!session.isClosing()) {
            LOG.warn("Closing client {}: {}", session.remoteAddress(), reason);
            counters.increment(counter);
        }
        session.abort();
    }
}
