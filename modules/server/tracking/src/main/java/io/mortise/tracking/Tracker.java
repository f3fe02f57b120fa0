package io.mortise.tracking;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.spi.session.Sessions;
import io.mortise.spi.session.SystemSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tracking state of one client. It sends that client's invalidation messages. */
final class Tracker {

    static final long NO_REDIRECTION = 0;

    /** Sent in place of a list of keys, it means all of them. */
    static final List<Bytes> EVERYTHING = List.of();

    private final SystemSession session;
    private final TrackingMode mode;
    private final long redirection;
    private final boolean noLoop;
    private final Set<Bytes> prefixes;
    private volatile boolean redirectionBroken;

    /** The number of the last request that {@code CLIENT CACHING} covers. Only the client's own commands touch it. */
    private long overriddenUpTo = -1;

    Tracker(SystemSession session, TrackingMode mode, long redirection, boolean noLoop, Set<Bytes> prefixes) {
        this.session = session;
        this.mode = mode;
        this.redirection = redirection;
        this.noLoop = noLoop;
        this.prefixes = prefixes;
    }

    SystemSession session() {
        return session;
    }

    TrackingMode mode() {
        return mode;
    }

    long redirection() {
        return redirection;
    }

    Set<Bytes> prefixes() {
        return prefixes;
    }

    /** Applies {@code CLIENT CACHING} to the next request, or to the rest of the running transaction. */
    void overrideCaching(boolean inTransaction) {
        overriddenUpTo = session.requestNumber() + (inTransaction ? 0 : 1);
    }

    /**
     * Extends {@code CLIENT CACHING} to the next request if this one is a {@code CLIENT} command. It may be called
     * twice.
     */
    void beginCommand(Command command) {
        if (overriddenUpTo == session.requestNumber() && command.name().startsWith("client|")) {
            overriddenUpTo++;
        }
    }

    /** Whether the client caches what its running command reads. */
    boolean cachesReads() {
        return switch (mode) {
            case DEFAULT -> true;
            case OPTIN -> isOverridden();
            case OPTOUT -> !isOverridden();
            case BCAST -> false;
        };
    }

    /** Whether the client wants to hear of a change by that session, or by expiry. */
    boolean wantsChangeBy(@Nullable SystemSession writer) {
        return !noLoop || !session.equals(writer);
    }

    /** A RESP2 connection can be told only if it is the target of a redirection, and subscribes to something. */
    void invalidate(Sessions sessions, List<Bytes> keys) {
        SystemSession target = redirection == NO_REDIRECTION ? session : sessions.find(redirection);
        if (target == null) {
            reportBrokenRedirection(sessions);
        } else if (target.protocol() == Protocol.RESP3 || (redirection != NO_REDIRECTION && target.isSubscriber())) {
            target.send(sessions.message(reply -> writeInvalidation(reply, keys)));
        }
    }

    /** The flags of {@code CLIENT TRACKINGINFO}. */
    List<String> flags() {
        List<String> flags = new ArrayList<>(List.of("on"));
        if (mode != TrackingMode.DEFAULT) {
            flags.add(mode.name().toLowerCase(Locale.ROOT));
        }
        if (isOverridden()) {
            flags.add(mode == TrackingMode.OPTIN ? "caching-yes" : "caching-no");
        }
        if (noLoop) {
            flags.add("noloop");
        }
        if (redirectionBroken) {
            flags.add("broken_redirect");
        }
        return flags;
    }

    /** Shows the tracking in {@code CLIENT LIST}. */
    void addClientFlags() {
        label(redirection, "t" + (redirectionBroken ? "R" : "") + (mode == TrackingMode.BCAST ? "B" : ""));
    }

    /** Removes the tracking flags from {@code CLIENT LIST}. */
    void removeClientFlags() {
        label(-1, "");
    }

    private boolean isOverridden() {
        return session.requestNumber() <= overriddenUpTo;
    }

    private void label(long shownRedirection, String letters) {
        session.attributes().put("redir", Long.toString(shownRedirection));
        session.attributes().merge("flags", letters, (old, added) -> old.replaceAll("[tRB]", "") + added);
    }

    private void reportBrokenRedirection(Sessions sessions) {
        if (!redirectionBroken) {
            redirectionBroken = true;
            addClientFlags();
        }
        if (session.protocol() == Protocol.RESP3) {
            session.send(sessions.message(reply -> {
                reply.push(2);
                reply.bulk("tracking-redir-broken");
                reply.integer(redirection);
            }));
        }
    }

    private static void writeInvalidation(Reply reply, List<Bytes> keys) {
        if (reply.protocol() == Protocol.RESP3) {
            reply.push(2);
            reply.bulk("invalidate");
        } else {
            reply.push(3);
            reply.bulk("message");
            reply.bulk("__redis__:invalidate");
        }
        if (keys.isEmpty()) {
            reply.nil();
        } else {
            reply.bulks(keys);
        }
    }
}
