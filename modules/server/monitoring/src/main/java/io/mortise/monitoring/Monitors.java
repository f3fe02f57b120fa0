package io.mortise.monitoring;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Words;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.ClientRole;
import io.mortise.spi.session.Message;
import io.mortise.spi.session.SystemSession;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The clients that are shown every command, except the administrative ones. */
final class Monitors {

    private static final String FLAGS = "flags";
    private static final String LETTER = "O";

    /** How much of a word is shown; escapes can make it four times as long. */
    private static final int MAX_WORD_LENGTH = 1 << 20;

    private final Set<SystemSession> sessions = ConcurrentHashMap.newKeySet();
    private volatile boolean watched;

    List<Command> commands() {
        return List.of(Family.SERVER
                .command("MONITOR", "")
                .summary("Shows this connection every command that the server runs.")
                .arity(1)
                .flags(Flag.ADMIN, Flag.NO_SCRIPT, Flag.LOADING, Flag.STALE)
                .scope(Scope.SERVER)
                .handler(this::add));
    }

    boolean isAnybodyWatching() {
        return watched;
    }

    void show(Call call) {
        if (!call.command().has(Flag.ADMIN)) {
            String line = describe(call);
            Message message = SystemServer.of(call).sessions().message(reply -> reply.status(line));
            sessions.forEach(session -> session.send(message));
        }
    }

    synchronized void remove(SystemSession session) {
        if (sessions.remove(session)) {
            session.attributes().computeIfPresent(FLAGS, (name, letters) -> letters.replace(LETTER, ""));
            session.setRole(ClientRole.NORMAL);
            watched = !sessions.isEmpty();
        }
    }

    /** A monitor that would silently hear no more is better cut off. */
    void disconnectAll() {
        sessions.forEach(SystemSession::close);
    }

    private synchronized void add(Call call) {
        if (!call.canBlock()) {
            throw new CommandException("ERR MONITOR isn't allowed for DENY BLOCKING client");
        }
        if (sessions.add(SystemSession.of(call))) {
            call.session().attributes().merge(FLAGS, LETTER, String::concat);
            SystemSession.of(call).setRole(ClientRole.MONITOR);
            watched = true;
        }
        call.reply().ok();
    }

    private static String describe(Call call) {
        Instant now = Instant.now();
        String origin = call.isCaptured() ? "lua" : call.session().remoteAddress();
        StringBuilder line = new StringBuilder(String.format(
                Locale.ROOT,
                "%d.%06d [%d %s]",
                now.getEpochSecond(),
                now.getNano() / 1000,
                call.session().database(),
                origin));
        for (int position = 0; position < call.count(); position++) {
            Bytes word = Shown.word(call, position);
            line.append(' ').append(Words.quote(word.slice(0, Math.min(word.length(), MAX_WORD_LENGTH))));
        }
        return line.toString();
    }
}
