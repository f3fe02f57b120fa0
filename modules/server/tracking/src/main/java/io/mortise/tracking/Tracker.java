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

/** One client that tracks keys, and the way to tell it that some have changed. */
final class Tracker {

    static final long NO_REDIRECTION = 0;

    /** Sent in place of a list of keys, it means all of them. */
    static final List<Bytes> EVERYTHING = List.of();

    private final SystemSession session;
    private final Mode mode;
    private final long redirection;
    private final boolean noLoop;
    private final Set<Bytes> prefixes;
    private volatile boolean redirectionBroken;

    /** The number of the last request that {@code CLIENT CACHING} covers. Only the client's own commands touch it. */
    private long exceptedUpTo = -1;

    Tracker(SystemSession session, Mode mode, long redirection, boolean noLoop, Set<Bytes> prefixes) {
        this.session = session;
        this.mode = mode;
        this.redirection = redirection;
        this.noLoop = noLoop;
        this.prefixes = prefixes;
    }

    SystemSession session() {
        return session;
    }

    Mode mode() {
        return mode;
    }

    long redirection() {
        return redirection;
    }

    Set<Bytes> prefixes() {
        return prefixes;
    }

    /** Makes an exception to the mode's rule for the next request, or for the rest of the running transaction. */
    void makeException(boolean inTransaction) {
        exceptedUpTo = session.requestNumber() + (inTransaction ? 0 : 1);
    }

    /** Passes an exception on to the next request, if this one is a {@code CLIENT} command. It may be called twice. */
    void beginCommand(Command command) {
        if (exceptedUpTo == session.requestNumber() && command.name().startsWith("client|")) {
            exceptedUpTo++;
        }
    }

    /** Whether the client caches what its running command reads. */
    boolean cachesReads() {
        return switch (mode) {
            case DEFAULT -> true;
            case OPTIN -> isExcepting();
            case OPTOUT -> !isExcepting();
            case BCAST -> false;
        };
    }

    /** Whether the client wants to hear of a change by that session, or by expiry. */
    boolean mindsChangeBy(@Nullable SystemSession writer) {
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
        if (mode != Mode.DEFAULT) {
            flags.add(mode.name().toLowerCase(Locale.ROOT));
        }
        if (isExcepting()) {
            flags.add(mode == Mode.OPTIN ? "caching-yes" : "caching-no");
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
    void show() {
        label(redirection, "t" + (redirectionBroken ? "R" : "") + (mode == Mode.BCAST ? "B" : ""));
    }

    /** Takes back what {@link #show()} shows. */
    void hide() {
        label(-1, "");
    }

    private boolean isExcepting() {
        return session.requestNumber() <= exceptedUpTo;
    }

    private void label(long shownRedirection, String letters) {
        session.attributes().put("redir", Long.toString(shownRedirection));
        session.attributes().merge("flags", letters, (old, added) -> old.replaceAll("[tRB]", "") + added);
    }

    private void reportBrokenRedirection(Sessions sessions) {
        if (!redirectionBroken) {
            redirectionBroken = true;
            show();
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
