package io.mortise.core.dispatch;

import io.mortise.core.keyspace.Statistics.Counter;
import io.mortise.core.keyspace.Step;
import io.mortise.core.setting.OutputLimits;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds one client to the limits on what it has waiting, and on how long it idles. It is used on the lane's thread. */
final class Allowance {

    private static final Logger LOG = LoggerFactory.getLogger(Allowance.class);

    /** So little unsent output is not worth a look at the limits. */
    private static final int TRIFLE = 1 << 10;

    /** The most that may wait to run for a client that has not authenticated. */
    private static final int RESTRICTED_BACKLOG = 1 << 20;

    private static final long NOT_OVER = Long.MAX_VALUE;

    private final Step step;
    private final Dispatch dispatch;
    private final ClientSession session;
    private long overSoftLimitSince = NOT_OVER;

    Allowance(Desk desk, ClientSession session) {
        this.step = desk.step();
        this.dispatch = desk.dispatch();
        this.session = session;
    }

    /**
     * Takes the bytes of the request that is being read, and of those that wait to run. The backlog counts against the
     * limits only if it is the client's own doing; otherwise back-pressure keeps it small.
     */
    void checkInput(long unfinished, long backlog, boolean clientCausesBacklog, boolean restricted) {
        long bytes = unfinished + backlog + session.transaction().weight();
        long growth = bytes - session.inputBytes();
        if (growth == 0) {
            return;
        }
        session.setInputBytes(bytes);
        long excused = clientCausesBacklog ? 0 : backlog;
        if (bytes - excused > dispatch.settings.queryLimit.get()
                || backlog - excused > (restricted ? RESTRICTED_BACKLOG : dispatch.clientLimit)) {
            cutOff(Counter.CLIENT_QUERY_BUFFER_LIMIT_DISCONNECTIONS, bytes + " bytes of its requests wait to run");
        } else if (growth > 0) {
            dispatch.buffers.grew(step, growth);
        }
    }

    /** Follows the sending or holding of that many bytes. */
    void checkOutput(long added) {
        long unsent = session.heldBytes() + session.pendingOutput();
        if (unsent <= TRIFLE) {
            overSoftLimitSince = NOT_OVER;
        } else if (isWithinClassLimits(unsent) && added > 0) {
            dispatch.buffers.grew(step, added);
        }
    }

    /** Whether the client may have that much unsent. If not, it has been closed. */
    boolean admitsOutput(long unsent, long most) {
        if (unsent > most) {
            cutOff(Counter.CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS, unsent + " bytes wait for it to read them");
        }
        return unsent <= most;
    }

    /** Closes a client that has no request under way, if it has been silent for too long and waits for nothing. */
    void checkIdleness() {
        long timeout = TimeUnit.SECONDS.toMillis(dispatch.settings.timeout.get());
        if (timeout > 0
                && dispatch.databases.coarseNow() - session.lastActiveAt() > timeout
                && !session.isSubscriber()
                && !session.hasFlag('O')
                && !session.hasFlag('S')
                && !session.hasFlag('M')) {
            LOG.debug("Closing idle client {}", session.remoteAddress());
            session.abort();
        }
    }

    private boolean isWithinClassLimits(long unsent) {
        OutputLimits limits = dispatch.settings.outputLimits.get();
        OutputLimits.Limit limit =
                session.isSubscriber() ? limits.pubsub() : session.hasFlag('S') ? limits.replica() : limits.normal();
        long now = dispatch.databases.coarseNow();
        overSoftLimitSince = limit.soft() > 0 && unsent > limit.soft() ? Math.min(overSoftLimitSince, now) : NOT_OVER;
        if (now - overSoftLimitSince > TimeUnit.SECONDS.toMillis(limit.softSeconds())) {
            return admitsOutput(unsent, limit.soft());
        }
        return limit.hard() == 0 || admitsOutput(unsent, limit.hard());
    }

    private void cutOff(Counter counter, String reason) {
        if (!session.isClosing()) {
            LOG.warn("Closing client {}: {}", session.remoteAddress(), reason);
            step.count(counter);
        }
        session.abort();
    }
}
