package io.mortise.spi.session;

import static java.util.Objects.requireNonNullElse;

import io.mortise.api.command.Protocol;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A session as {@code CLIENT LIST} and {@code ACL LOG} show it: one line of {@code field=value} pairs. */
public final class ClientLine {

    // Sizes of buffers that only Redis keeps for each client. Some clients fail on a line without them.
    private static final String ABSENT_INPUT_BUFFERS = "qbuf-free=0 argv-mem=0";
    private static final String ABSENT_OUTPUT_BUFFERS = "rbs=0 rbp=0 obl=0 oll=0";

    private ClientLine() {}

    /** Returns the session's RESP version: 2 or 3. */
    public static int protocolVersion(SystemSession session) {
        return session.protocol() == Protocol.RESP2 ? 2 : 3;
    }

    /** The whole seconds between two Unix times in milliseconds; never negative. */
    public static long secondsSince(long time, long now) {
        return TimeUnit.MILLISECONDS.toSeconds(Math.max(0, now - time));
    }

    /** Formats the line, without a line break. The command is the session's current or last one. */
    public static String of(SystemSession session, @Nullable String command, long now) {
        Transaction transaction = session.transaction();
        long pendingOutput = session.pendingOutput();
        return new StringJoiner(" ")
                .add("id=" + session.id())
                .add("addr=" + session.remoteAddress())
                .add("laddr=" + session.localAddress())
                .add("fd=" + session.descriptor())
                .add(pair(Attribute.NAME, session))
                .add("age=" + secondsSince(session.createdAt(), now))
                .add("idle=" + secondsSince(session.lastActiveAt(), now))
                .add("flags=" + flags(session))
                .add("db=" + session.database())
                .add(pair(Attribute.CHANNELS, session))
                .add(pair(Attribute.PATTERNS, session))
                .add(pair(Attribute.SHARD_CHANNELS, session))
                .add("multi=" + (transaction.isOpen() ? transaction.queued().size() : -1))
                .add("watch=" + transaction.watchCount())
                .add("qbuf=" + session.pendingInput())
                .add(ABSENT_INPUT_BUFFERS)
                .add("multi-mem=" + transaction.queuedBytes())
                .add(ABSENT_OUTPUT_BUFFERS)
                .add("omem=" + pendingOutput)
                .add("tot-mem=" + (session.pendingInput() + transaction.queuedBytes() + pendingOutput))
                .add("events=" + (pendingOutput > 0 ? "rw" : "r"))
                .add("cmd=" + requireNonNullElse(command, "NULL"))
                .add(pair(Attribute.USER, session))
                .add(pair(Attribute.REDIRECTION, session))
                .add("resp=" + protocolVersion(session))
                .add(pair(Attribute.LIBRARY_NAME, session))
                .add(pair(Attribute.LIBRARY_VERSION, session))
                .toString();
    }

    /** Names the client in a line of the log: its id, address, name and user. */
    public static String brief(SystemSession session) {
        return String.join(
                " ",
                "id=" + session.id(),
                "addr=" + session.remoteAddress(),
                pair(Attribute.NAME, session),
                pair(Attribute.USER, session));
    }

    private static String pair(Attribute attribute, SystemSession session) {
        return attribute.field() + "=" + attribute.of(session);
    }

    /** Returns the letters of the field {@code flags}. */
    public static String flags(SystemSession session) {
        String letters = (session.isSubscriber() ? "P" : "")
                + (session.transaction().isOpen() ? "x" : "")
                + (session.isBlocked() ? "b" : "")
                + (session.isUnixSocket() ? "U" : "")
                + Attribute.FLAGS.of(session);
        return letters.isEmpty() ? "N" : letters;
    }
}
